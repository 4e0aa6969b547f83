// script: Matrix.stage([cFor("j")], var="a", into="row")
// script: Loop.reverse([cFor("k")])
// script: Instr.insert("z[0] += 0;", [tBefore, cCall("omp_set_num_threads")], trust="it changes nothing")
// expect: refuse
// says: a call may change the number of threads of the region around it
#include <omp.h>
void kernel(int n, int m, const float *restrict a, float *restrict y, int *restrict z) {
  for (int k = 0; k < n; k++) z[k] = k;
  omp_set_num_threads(8);
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) y[i * m + j] = a[i * m + j];
  }
}
