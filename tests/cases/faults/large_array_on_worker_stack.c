// script: Omp.parallel_for([cFor("i")])
// A worker's stack is smaller than the main thread's.
void f(int n, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double t[400000];
    for (int j = 0; j < 400000; j++) t[j] = x[j] * i;
    y[i] = t[i] + t[399999 - i];
  }
}
// file: main.c
#include <stdio.h>
void f(int,const double*,double*); double x[400000], y[8];
int main(void){ x[7]=1; f(8,x,y); printf("%g", y[7]); }
