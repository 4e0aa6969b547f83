#include <stdio.h>
#include "macros.h"
#include "macros.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BARE(a, b) a * b
#define SUM 1 + 2
#define AT(i, j) grid[IDX(i, j)]
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define SWAP(a, b) do { REAL kept = a; a = b; b = kept; } while (0)
#define TWICE(statement) statement; statement;
#define SHOW(x) printf(#x " = %d\n", x)
#define PRINT(format, ...) printf(format, ##__VA_ARGS__)
#define LITERAL(x) x##f
#define BOTH(x) (pair.x + x)
#define APPLY(f, x) f(x, 1)
#define TRACE(x)
#define SIMD _Pragma("omp simd")
#define DEFINE(name, type) static type name(type x) { return x + 1; }

DEFINE(next, int)

static void kernel(int rows, REAL *grid) {
#define ROW(i) (grid + (i) * PAD)
  struct { int left; } pair = {1};
  int left = 2;
  FOR(i, rows)
    FOR(j, COLS) AT(i, j) = LITERAL(0.5) * MAX(i, MAX(j, 2)) + half(BARE(i, j));
  for (int i = 1; i < rows; i++) {
    TRACE(i);
#if COLS > 10
    never compiled, and it doesn't have to be C
#elif defined(MACROS_H)
    SWAP(grid[IDX(i, 0)], grid[IDX(i - 1, /* the last */ COLS - 1)]);
    TWICE(left += i)
#else
    left = 0;
#endif
    SIMD
    for (int j = 0; j < COLS; j++)
      ROW(i)[j] += SUM * j
#ifdef EXTRA
                   + 100
#endif
                   + APPLY(MAX, j);
  }
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int j = 0; j < COLS; j++) grid[j] *= 2;
#ifdef MACROS_H
#ifdef EXTRA
  left++;
#endif
#endif
  SHOW(left + next(rows));
  PRINT("%d %g\n", BOTH(left), AT(rows - 1,
                                  2));
  PRINT("done\n");
#undef ROW
}

int main(void) {
  REAL grid[4 * PAD] = {0};
  kernel(4, grid);
  FOR(i, 4 * PAD) printf("%g ", grid[i]);
  return 0;
}
