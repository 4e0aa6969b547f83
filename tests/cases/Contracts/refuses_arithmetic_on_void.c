// command: check
// expect: refuse
// says: not known
#include <optitrust.h>
void kernel(float *a) {
  __writes("a ~> Matrix1(2)");
  a[0] = 0;
  *(float *)((void *)a + 1) = 0;
}
