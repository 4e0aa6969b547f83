/* Adds up the time that a driver's calls spend in the function, and writes it out when the driver ends. */
#define _GNU_SOURCE
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static long started, calls, inside;

long optitrust_start(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

void optitrust_stop(long start) {
  __atomic_fetch_add(&inside, optitrust_start() - start, __ATOMIC_RELAXED);
  __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED);
}

__attribute__((constructor)) static void begin(void) {
  const char *seconds = getenv("OPTITRUST_SECONDS"), *path = getenv("OPTITRUST_TIMES");
  /* The file shows that the program has started. */
  FILE *file = path ? fopen(path, "w") : 0;
  if (file) fclose(file);
  if (seconds) alarm(atoi(seconds));
  const char *direction = getenv("OPTITRUST_ROUNDING");
  if (direction) fesetround(atoi(direction) == 1 ? FE_UPWARD : FE_DOWNWARD);
  started = optitrust_start();
}

__attribute__((destructor)) static void end(void) {
  long whole = optitrust_start() - started;
  const char *path = getenv("OPTITRUST_TIMES");
  FILE *file = path ? fopen(path, "w") : 0;
  if (!file) return;
  fprintf(file, "%ld %ld %ld\n", calls, inside, whole);
  fclose(file);
}
