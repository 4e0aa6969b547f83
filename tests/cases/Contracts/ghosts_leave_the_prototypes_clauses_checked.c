// command: check
// expect: refuse
// says: writes `a`, which is read-only
#include <optitrust.h>
void kernel(float *a) __contract(__reads("a ~> Cell"));
void kernel(float *a) {
  __ghost(anything, "a");
  *a = 0;
}
