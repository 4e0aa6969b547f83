// command: check
// expect: refuse
// says: passes `a` as two resources
#include <optitrust.h>

void add(int n, float *to, const float *from) {
  __requires("n % 4 == 0");
  __modifies("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] += from[i];
}

void kernel(float *a) {
  __modifies("a ~> Matrix1(12)");
  add(8, a, a + 4);
}
