// command: check
// expect: refuse
// says: lists cells of `a` twice
#include <optitrust.h>
float *kernel(int n, float *a) {
  __consumes("a ~> Matrix1(n)");
  __produces("_Res ~> Matrix1(n), a ~> Matrix1(n)");
  return a;
}
