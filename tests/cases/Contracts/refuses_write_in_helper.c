// command: check
// expect: refuse
// says: writes `a`, which is read-only
// says: reached from this call
#include <optitrust.h>

static void set(float *p) { *p = 1; }

void kernel(int n, float *a, float *b) {
  __reads("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) set(&a[i]);
}
