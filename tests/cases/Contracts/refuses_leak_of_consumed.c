// command: check
// expect: refuse
// says: leak `a`, which it consumes
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __consumes("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = 0;
}
