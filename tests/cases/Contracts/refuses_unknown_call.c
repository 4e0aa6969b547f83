// command: check
// expect: refuse
// says: the call to `mystery`
#include <optitrust.h>

void mystery(float *a);

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  mystery(a);
}
