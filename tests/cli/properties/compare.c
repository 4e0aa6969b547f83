/* Runs each pair of kernels of `pairs.h` on the same data, and prints the seed of each pair that disagrees. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef double kernel(int n, int m, int ld, float *a, float *b, float *w, double *p, double *q, double g[][40],
                      double h[][40], unsigned *u, const int *at);
#define PAIR(seed, is_backwards) kernel kernel##seed, after##seed;
#include "pairs.h"
#undef PAIR

/* Some rows are shorter than the part that is indexed, and some arrays overlap, so that guards must fail. */
static const struct call { int n, m, ld, overlap; } calls[] = {
    {0, 0, 1, 0},   {1, 1, 11, 0},  {0, 5, 11, 0}, {5, 0, 11, 0},  {3, 7, 11, 0},   {16, 16, 19, 0}, {13, 9, 16, 0},
    {19, 33, 40, 0}, {9, 10, 3, 0}, {8, 8, 8, 0},  {9, 9, 12, 1},  {10, 9, 13, -1}, {17, 8, 20, 2},
};

/* Real threads seldom lose a race in so short a loop. Run one by one from the last, they always show a dependence. */
static int backwards, thread;
void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
int __real_omp_get_thread_num(void), __real_omp_get_num_threads(void);
enum { THREADS = 3 };

void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  if (!backwards) return __real_GOMP_parallel(body, data, threads, flags);
  int outer = thread;
  for (int turn = THREADS; turn--;) thread = turn, body(data);
  thread = outer;
}
int __wrap_omp_get_thread_num(void) { return backwards ? thread : __real_omp_get_thread_num(); }
int __wrap_omp_get_num_threads(void) { return backwards ? THREADS : __real_omp_get_num_threads(); }

static unsigned long state, hash;
static unsigned draw(void) { return (state = state * 6364136223846793005ul + 1442695040888963407ul) >> 40; }

static void digest(double value) {
  unsigned long bits = 0;
  if (value == value) memcpy(&bits, &value, sizeof bits);
  hash = (hash ^ bits ^ hash >> 29) * 1099511628211ul;
}

#define FRESH(type, name, count, value) \
  long name##_cells = count; \
  type *name = malloc(name##_cells * sizeof *name); \
  for (long x = 0; x < name##_cells; x++) name[x] = value
#define RETIRE(name) \
  for (long x = 0; x < name##_cells; x++) digest(name[x]); \
  free(name)
#define REAL (draw() / 8388607.5 - 1)

static unsigned long run(kernel *function, struct call call) {
  int side = 3 + (call.n > call.m ? call.n : call.m), more = abs(call.overlap);
  if (side < 11) side = 11;
  state = 1, hash = 0;
  FRESH(float, a, side + more, REAL);
  FRESH(float, b, side, REAL);
  FRESH(float, w, 2 * side - 4, REAL);
  FRESH(double, p, (side - 1) * call.ld + side + more, REAL);
  FRESH(double, q, (side - 1) * call.ld + side, REAL);
  FRESH(double, g, (side + more) * 40, REAL);
  FRESH(double, h, side * 40, REAL);
  FRESH(unsigned, u, side, draw());
  FRESH(int, at, side, draw() % side);
  int first = call.overlap < 0, second = call.overlap > 0 ? more : 0;
  double(*rows)[40] = (void *)g;
  digest(call.overlap ? function(call.n, call.m, call.ld, a + first, a + second, w, p + first, p + second, rows + first,
                                 rows + second, u, at)
                      : function(call.n, call.m, call.ld, a, b, w, p, q, rows, (void *)h, u, at));
  RETIRE(a); RETIRE(b); RETIRE(w); RETIRE(p); RETIRE(q); RETIRE(g); RETIRE(h); RETIRE(u); RETIRE(at);
  return hash;
}

/* In a process of its own, so that a crash is put down to the right pair. */
static void compare(const char *seed, kernel *before, kernel *after) {
  if (!fork()) {
    alarm(60);
    for (const struct call *call = calls; call < calls + sizeof calls / sizeof *calls; call++)
      if (run(before, *call) != run(after, *call)) {
        fprintf(stderr, "differs with n=%d m=%d ld=%d overlap=%d\n", call->n, call->m, call->ld, call->overlap);
        _exit(1);
      }
    _exit(0);
  }
  int status = 1;
  wait(&status);
  if (status) puts(seed);
  fflush(stdout);
}

int main(void) {
#define PAIR(seed, is_backwards) backwards = is_backwards, compare(#seed, kernel##seed, after##seed);
#include "pairs.h"
}
