// script: Loop.tile(4, [cFor("i")])
// lacks: #error
#if __has_include(<optitrust.h>)
#include <optitrust.h>
#else
#define __modifies(resources)
#endif
void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] += 1;
}
