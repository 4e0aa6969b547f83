// command: check
// expect: refuse
// says: uninitialised cell of `t`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  float *t = MALLOC1(float, n);
  for (int i = 0; i < n - 1; i++) {
    t[i] = 0;
    a[i] = t[i + 1];
  }
  MFREE(t);
}
