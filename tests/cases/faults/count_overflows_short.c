// script: Omp.parallel_for([cFor("s")])
// OpenMP computes the number of iterations in the index's type.
/* A gain table for 16-bit samples. */
void f(int *t) {
  for (short s = -20000; s < 20000; s++)
    t[s + 20000] = s / 2 + 1;
}
// file: main.c
#include <stdio.h>
void f(int *); int t[40000];
int main(void){ f(t); long h=0; for(int i=0;i<40000;i++) h+=t[i]!=0; printf("%ld cells written", h); }
