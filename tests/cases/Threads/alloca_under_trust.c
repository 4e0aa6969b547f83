// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: the memory of `alloca`
#include <alloca.h>
void kernel(int n, int *y) {
  for (int i = 0; i < n; i++) {
    int *t = alloca(n * sizeof *t);
    y[i] = t[0] = i;
  }
}
