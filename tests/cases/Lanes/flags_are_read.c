// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// lacks: has_vectors
#include <fenv.h>
int kernel(int n, float *a) {
  feclearexcept(FE_ALL_EXCEPT);
  for (int i = 0; i < n; i++)
    if (a[i] != 0) a[i] = 1 / a[i];
  return fetestexcept(FE_DIVBYZERO);
}
