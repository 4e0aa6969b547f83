// script: Reduce.by_blocks([cFunDef("kernel"), cFor("i")])
// script: Omp.simd([cFor("bi"), cFor("i")])
// shows: best_in_block
// cc: clang-19
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
void kernel(int n, const double *a, double best) {
  int at = -1;
  for (int i = 1; i < n; i++) {
    double own = a[i];
    if (best >= own) {
      at = i;
      best = own;
    }
  }
  printf("%d %g\n", at, (double)best);
}
int main(void) {
  static const double values[] = {0.0, -0.0, NAN, INFINITY, -INFINITY, DBL_MAX, 1, -2};
  enum { COUNT = sizeof values / sizeof *values };
  for (int call = 0; call < 2000; call++) {
    double a[700], usual = values[rand() % COUNT];
    int n = 380 + rand() % 320;
    for (int k = 0; k < n; k++) a[k] = rand() % 250 ? usual : values[rand() % COUNT];
    kernel(n, a, values[rand() % COUNT]);
  }
}
