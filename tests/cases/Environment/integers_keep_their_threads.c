// script: Omp.parallel_for([cFor("i")])
// shows: omp parallel for
#include <fenv.h>
void kernel(int n, unsigned *x) {
  for (int i = 0; i < n; i++) x[i] /= 3;
}
void upward(void) { fesetround(FE_UPWARD); }
