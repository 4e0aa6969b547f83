// script: Omp.parallel_for([cFor("x")])
// OpenMP computes the number of iterations in the index's type.
/* Samples a range of 32-bit values. */
long f(int lo, int hi) {
  long total = 0;
  for (int x = lo; x < hi; x += 1000)
    total += x % 7 + 7;
  return total;
}
// file: main.c
#include <stdio.h>
long f(int,int);
int main(void){ printf("%ld", f(-1500000000,1500000000)); }
