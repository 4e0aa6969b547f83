// command: check
// expect: refuse
// says: `t` out of bounds
#include <optitrust.h>
static float pick(int k) {
  float t[4] = {1, 2, 3, 4};
  return t[k];
}
void kernel(int k, float *a) {
  __writes("a ~> Cell");
  *a = pick(k);
}
