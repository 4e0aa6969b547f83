// script: Omp.parallel_for([cFor("i")])
// cflags: -march=native
// The output must compile with the default --cflags.
#include <math.h>
void f(int n, float *restrict y, const float *restrict x) {
  for (int i = 0; i < n; i++) {
#ifdef __FMA__
    y[i] = fmaf(2, x[i], y[i]);
#else
    y[i] += 2 * x[i];
#endif
  }
}
// file: main.c
#include <stdio.h>
void f(int, float *, const float *);
float x[99], y[99];
int main(void) {
  x[98] = 3;
  f(99, y, x);
  printf("%g\n", y[98]);
}
