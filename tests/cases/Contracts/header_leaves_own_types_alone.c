// script: Loop.tile(4, [cFor("i")])
// lacks: #error
#define OPTITRUST_NO_TYPES
#include <optitrust.h>
typedef int bool;
void kernel(int n, bool *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = 2;
}
