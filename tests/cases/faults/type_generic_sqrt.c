// script: Omp.parallel_for([cFunDef("f"), cFor("i")])
// The functions of <tgmath.h> are as pure as those of <math.h>.
#include <tgmath.h>
void f(int n, float *y) { for (int i = 0; i < n; i++) y[i] = sqrt(y[i]); }
// file: main.c
#include <stdio.h>
void f(int, float *);
float y[99];
int main(void) {
  y[98] = 9;
  f(99, y);
  printf("%g\n", y[98]);
}
