// command: check
// expect: refuse
// says: two resources
#include <optitrust.h>
union both { float x[4], y[4]; };
void copy(float *to, float *from) __contract(__writes("to ~> Matrix1(4)"), __reads("from ~> Matrix1(4)"));
void kernel(union both *u) {
  __modifies("u ~> Cell");
  copy(u->x, u->y);
}
