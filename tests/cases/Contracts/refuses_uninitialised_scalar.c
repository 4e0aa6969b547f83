// command: check
// expect: refuse
// says: uninitialised cell of `sum`
#include <optitrust.h>

float kernel(int n, float *a, float *b) {
  float sum;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
