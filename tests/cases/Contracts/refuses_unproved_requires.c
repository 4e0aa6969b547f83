// command: check
// expect: refuse
// says: may break the `__requires` of `add`
#include <optitrust.h>

void add(int n, float *to, const float *from) {
  __requires("n % 4 == 0");
  __modifies("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] += from[i];
}

void kernel(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n), b ~> Matrix1(n)");
  add(n, a, b);
}
