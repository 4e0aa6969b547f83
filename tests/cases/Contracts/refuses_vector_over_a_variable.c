// command: check
// expect: refuse
// says: not known
#include <optitrust.h>
typedef float four __attribute__((vector_size(16), aligned(4), may_alias));
void kernel(float *a) {
  __modifies("a ~> Matrix1(4)");
  float x = 0;
  *(four *)a = *(four *)&x;
}
