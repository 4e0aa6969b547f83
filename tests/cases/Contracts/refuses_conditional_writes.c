// command: check
// expect: refuse
// says: may leave cells of `a` uninitialised
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __writes("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++)
    if (b[i] > 0) a[i] = 0;
}
