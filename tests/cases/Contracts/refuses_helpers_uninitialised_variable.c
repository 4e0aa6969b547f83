// command: check
// expect: refuse
// says: uninitialised cell of `x`
#include <optitrust.h>
static float pick(int k) {
  float x;
  if (k) x = 1;
  return x;
}
void kernel(int k, float *a) {
  __writes("a ~> Cell");
  *a = pick(1);
  *a = pick(k);
}
