// command: check
// expect: refuse
// says: read-only
#include <optitrust.h>

void kernel(float *a) __contract(__reads("a ~> Cell"));

void kernel(float *a) {
  a[0] = 0;
}
