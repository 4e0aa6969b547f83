// command: check
// expect: refuse
// says: after the end of its block
#include <optitrust.h>
static float *first(float *p) { return p; }
static float *make(void) {
  float t[4] = {0};
  return first(t);
}
float kernel(void) {
  __pure();
  return make()[0];
}
