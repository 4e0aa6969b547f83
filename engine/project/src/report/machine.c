/* Prints one core's operations a second on floats, and the bytes a second that it reads from cache and from memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef float vector __attribute__((vector_size(VECTOR_BYTES), aligned(4)));
enum { CHAINS = 12, TURNS = 1 << 19, CACHED = 1 << 17, UNCACHED = 1 << 28, TRIES = 3 };
static volatile float factor = 0.999f, sink;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static double operations(void) {
  vector sums[CHAINS], scale = (vector){0} + factor;
  for (int chain = 0; chain < CHAINS; chain++) sums[chain] = (vector){0} + factor;
  double start = now();
  for (int turn = 0; turn < TURNS; turn++)
#pragma GCC unroll 12
    for (int chain = 0; chain < CHAINS; chain++) sums[chain] = sums[chain] * scale + scale;
  for (int chain = 0; chain < CHAINS; chain++) sink = sums[chain][0] + sums[chain][VECTOR_BYTES / 4 - 1];
  return 2.0 * CHAINS * TURNS * (VECTOR_BYTES / 4) / (now() - start);
}

static double bandwidth(const volatile vector *cells, long bytes, int passes) {
  double start = now();
  for (int pass = 0; pass < passes; pass++)
#pragma GCC unroll 8
    for (long at = 0; at < bytes / VECTOR_BYTES; at++) (void)cells[at];
  return (double)bytes * passes / (now() - start);
}

int main(void) {
  double best[3] = {0};
  void *cells;
  if (posix_memalign(&cells, 4096, UNCACHED)) return 1;
  memset(cells, 1, UNCACHED);
  for (int try = 0; try < TRIES; try++) {
    double rates[3] = {operations(), bandwidth(cells, CACHED, 2000), bandwidth(cells, UNCACHED, 1)};
    for (int at = 0; at < 3; at++) best[at] = rates[at] > best[at] ? rates[at] : best[at];
  }
  printf("%g %g %g\n", best[0], best[1], best[2]);
}
