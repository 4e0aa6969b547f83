/* Runs each pair of kernels on the same data. For each it prints the seed with `defined` once the original has run, with
   `same` if the other agrees, and with `reached` if a call that had work to do took no fallback. Errors go to SEED.log. */
#include "compare.h"
#include "shape.h"
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Some rows are shorter than the part that is indexed, and some arrays overlap, so that guards must fail. */
static const struct call { int n, m, ld, lo, hi, far, overlap; } calls[] = {
    {0, 0, 1, INT_MAX, INT_MIN, INT_MIN + 1},
    {1, 1, 11, INT_MAX - 1, INT_MAX, 1},
    {0, 5, 11, INT_MIN, INT_MIN, 0},
    {5, 0, 11, INT_MIN, INT_MIN + 5, 2000000000},
    {3, 7, 11, INT_MAX - 7, INT_MAX, 2000000000},
    {16, 16, 19, 0, 16, 1000000000},
    {13, 9, 16, INT_MIN, INT_MIN + 13, 1500000000},
    {19, 33, 40, -9, 24, 500000000},
    {37, 18, 40, INT_MAX - 37, INT_MAX, 2000000000},
    {9, 10, 3, 1, -1, -1},
    {8, 8, 8, INT_MAX, INT_MIN, 2000000000},
    {9, 9, 12, 0, 9, 1, 1},
    {10, 9, 13, -5, 5, 1000000000, -1},
    {17, 8, 20, 3, 20, 1000000000, 2},
};
enum { CALLS = sizeof calls / sizeof *calls };

int is_backwards;
_Atomic int has_fallen_back;
const struct shape *shape;
volatile unsigned port;
_Thread_local int own_rows;
_Thread_local float own_cells[40];
int own_columns;
#pragma omp threadprivate(own_columns)

static unsigned long state, hash;
static unsigned draw(void) { return (state = state * 6364136223846793005ul + 1442695040888963407ul) >> 32; }
static void digest(unsigned long bits) { hash = (hash ^ bits ^ hash >> 29) * 1099511628211ul; }

typedef union { _Float16 half; float single; double full; unsigned long bits; } number;

/* All NaNs count as one. */
static void digest_real(double value) { digest(value == value ? (number){.full = value}.bits : 1); }

typedef struct { struct cells cells; long count; char *first; } array;

#define EACH_NUMBER(at, of) \
  for (char *cell = of.first, *end = cell + of.count * of.cells.size; cell < end; cell += of.cells.size) \
    for (char *at = cell + of.cells.tag; at < cell + of.cells.size; at += of.cells.number)

static array fresh(struct cells cells, long count) {
  array made = {cells, count, (char *)calloc(count * cells.size + cells.skew, 1) + cells.skew};
  EACH_NUMBER(at, made) {
    number value = {.bits = cells.kind == TRUTH ? draw() & 1 : draw()};
    double real = value.bits / 2147483647.3 - 1;
    if (cells.kind == REAL)
      value = cells.number == 2 ? (number){.half = real} : cells.number == 4 ? (number){.single = real} : (number){.full = real};
    for (int byte = 0; byte < cells.number; byte++) at[byte] = value.bits >> 8 * byte;
  }
  return made;
}

static void retire(array old) {
  EACH_NUMBER(at, old) {
    number value = {.bits = 0};
    for (int byte = 0; byte < old.cells.number; byte++) value.bits |= (at[byte] & 255ul) << 8 * byte;
    if (old.cells.kind != REAL) digest(value.bits);
    else digest_real(old.cells.number == 2 ? value.half : old.cells.number == 4 ? value.single : value.full);
  }
  free(old.first - old.cells.skew);
}

static unsigned long run(kernel *function, struct arrays of, struct call call) {
  int side = 3 + (call.n > call.m ? call.n : call.m), overlap = of.may_overlap ? call.overlap : 0, more = abs(overlap);
  if (side < 11) side = 11;
  int flat = (side - 1) * call.ld + side, is_punned = overlap && of.is_punned;
  const struct cells floats = {REAL, 4, 4}, integers = {INTEGER, 4, 4};
  state = 1, hash = 0;
  array a = fresh(of.line, side + more), b = fresh(of.line, side), p = fresh(of.flat, flat + more), q = fresh(of.flat, flat);
  array g = fresh(of.grid, (side + more) * 40), h = fresh(of.grid, side * 40), w = fresh(floats, 2 * side - 5);
  array u = fresh(integers, is_punned ? 2 * side : side), at = fresh(integers, side);
  for (int x = 0; x < side; x++) ((unsigned *)at.first)[x] %= side;
  for (int x = 0; x < 40; x++) own_cells[x] = x / 7.0f;
  shape = &(struct shape){call.n, call.m};
  own_rows = call.n, own_columns = call.m, port = 1;

  /* With an overlap, each array that is read is the one that is written, one of them moved by a few cells or rows. */
#define BOTH(written, read, step) \
  written.first + (overlap < 0) * step * written.cells.size, \
      overlap ? written.first + (overlap > 0) * more * step * written.cells.size : read.first
  digest_real(function(call.n, call.m, call.ld, call.lo, call.hi, call.far, BOTH(a, b, 1), BOTH(p, q, 1), BOTH(g, h, 40),
                       is_punned ? u.first : w.first, u.first, at.first));
  retire(a), retire(b), retire(p), retire(q), retire(g), retire(h), retire(w), retire(u), retire(at);
  for (int x = 0; x < 40; x++) digest_real(own_cells[x]);
  digest(port);
  return hash;
}

static const char *seed;

/* Loops that are fused over two ranges also walk the gap between them, which may take billions of idle rounds. */
static void give_up(int signal) { (void)signal, dprintf(1, "%s slow\n", seed), _exit(0); }

static void compare(const struct pair *pair) {
  unsigned long expected[CALLS];
  for (int x = 0; x < CALLS; x++) expected[x] = run(pair->before, pair->arrays, calls[x]);
  dprintf(1, "%s defined\n", pair->seed);
  is_backwards = pair->is_backwards;
  for (int x = 0; x < CALLS; x++) {
    struct call call = calls[x];
    has_fallen_back = 0;
    int is_far = call.lo < -1000 || call.lo > 1000;
    signal(SIGALRM, is_far ? give_up : SIG_DFL), alarm(is_far ? 3 : 60);
    if (run(pair->after, pair->arrays, call) != expected[x]) {
      dprintf(2, "differs with n=%d m=%d ld=%d lo=%d hi=%d far=%d overlap=%d\n", call.n, call.m, call.ld, call.lo, call.hi,
              call.far, call.overlap);
      return;
    }
    if (call.n > 8 && call.m > 8 && call.lo < call.hi && !has_fallen_back) dprintf(1, "%s reached\n", pair->seed);
  }
  dprintf(1, "%s same\n", pair->seed);
}

/* Each pair has a process of its own, so that a crash is put down to the right one. */
int main(void) {
  for (const struct pair *pair = pairs; pair->seed; pair++) {
    char log[32];
    sprintf(log, "%s.log", pair->seed);
    if (!freopen(log, "w", stderr)) return 1;
    int status;
    seed = pair->seed;
    if (!fork()) return alarm(60), compare(pair), 0;
    wait(&status);
    if (WIFSIGNALED(status)) dprintf(2, "%s\n", strsignal(WTERMSIG(status)));
  }
}
