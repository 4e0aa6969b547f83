// script: Omp.parallel_for([cFor("i")])
// flags: --cflags -ffreestanding
// expect: refuse
// says: cbrtf
#include <math.h>
void kernel(int n, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = cbrtf(y[i]);
}
