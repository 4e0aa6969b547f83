// command: check
// expect: refuse
// says: after it is freed
#include <optitrust.h>

void destroy(int n, float *a) __contract(__consumes("a ~> Matrix1(n)"));

void kernel(int n, float *a, float *b) {
  __requires("n > 0");
  __consumes("a ~> Matrix1(n)");
  destroy(n, a);
  a[0] = 1;
}
