// command: check
// expect: refuse
// says: not the start of its block
#include <optitrust.h>
void drop(float *p) __contract(__consumes("p ~> UninitCell"));
void kernel(void) {
  __pure();
  float *a = MALLOC1(float, 2);
  drop(a + 1);
}
