// command: check
// expect: refuse
// says: `b` out of bounds
#include <optitrust.h>

void add(int n, float *to, const float *from) {
  __requires("n % 4 == 0");
  __modifies("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] += from[i];
}

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(8), b ~> Matrix1(4)");
  add(8, a, b);
}
