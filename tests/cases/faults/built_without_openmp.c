// script: Loop.tile(32, [cFor("i")])
// flags: --cflags -O3
// cflags: -fno-openmp
// Nothing parallel was asked for, and the build has no OpenMP.
#ifdef _OPENMP
#include <omp.h>
#endif
double spent;
void f(int n, float *restrict y) {
#ifdef _OPENMP
  double t0 = omp_get_wtime();
#endif
  for (int i = 0; i < n; i++) y[i] *= 2;
#ifdef _OPENMP
  spent += omp_get_wtime() - t0;
#endif
}
// file: main.c
#include <stdio.h>
void f(int, float *);
float y[99];
int main(void) {
  y[98] = 3;
  f(99, y);
  printf("%g\n", y[98]);
}
