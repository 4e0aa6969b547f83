// script: Reduce.by_blocks([cFunDef("kernel"), cFor("i")])
// script: Omp.simd([cFor("bi"), cFor("i")])
// shows: best_in_block
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
void kernel(int n, const long *a, long best) {
  int at = -1;
  for (int i = 1; i < n; i++) {
    long own = a[i];
    if (own >= best) {
      at = i;
      best = own;
    }
  }
  printf("%d %g\n", at, (double)best);
}
int main(void) {
  static const long values[] = {0, LONG_MIN, LONG_MAX, -1, 2};
  enum { COUNT = sizeof values / sizeof *values };
  for (int call = 0; call < 2000; call++) {
    long a[700], usual = values[rand() % COUNT];
    int n = 380 + rand() % 320;
    for (int k = 0; k < n; k++) a[k] = rand() % 250 ? usual : values[rand() % COUNT];
    kernel(n, a, values[rand() % COUNT]);
  }
}
