// command: check
// expect: refuse
// says: :\d+:31: .*writes `a`, which is read-only
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __reads("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = 0;
}
