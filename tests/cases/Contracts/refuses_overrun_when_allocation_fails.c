// command: check
// expect: refuse
// says: `a` out of bounds
#include <optitrust.h>
void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  float *copy = MALLOC1(float, n);
  if (!copy) {
    for (int i = 0; i < n; i++) a[i + 1] = 0;
    return;
  }
  free(copy);
}
