// script: Align.alloc(32, [cFunDef("kernel")])
// shows: aligned_alloc\(32, 
// lacks: __admitted
#include <optitrust.h>
void kernel(int n, float *a) {
  __requires("n > 0");
  __modifies("a ~> Matrix1(n)");
  float *t = MALLOC1(float, n);
  for (int i = 0; i < n; i++) t[i] = a[n - 1 - i];
  for (int i = 0; i < n; i++) a[i] = t[i];
  MFREE(t);
}
