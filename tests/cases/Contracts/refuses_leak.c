// command: check
// expect: refuse
// says: leaks `t`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  float *t = MALLOC1(float, n);
  for (int i = 0; i < n; i++) t[i] = a[i];
}
