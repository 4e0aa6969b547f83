// command: check
// expect: refuse
// says: cells of `a` uninitialised
#include <optitrust.h>
static void fill(int n, float *a) {
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    if (i == 3) return;
  }
}
void kernel(int n, float *a) {
  __writes("a ~> Matrix1(n)");
  fill(n, a);
}
