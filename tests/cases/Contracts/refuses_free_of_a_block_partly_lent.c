// command: check
// expect: refuse
// says: after it is freed
#include <optitrust.h>
void kernel(float *a) {
  __consumes("a ~> Cell");
  __modifies("&a[1] ~> Cell");
  free(a);
}
