// command: check
// expect: refuse
// says: breaks the `__requires` of `add`: `n % 4 == 0`
#include <optitrust.h>

void add(int n, float *to, const float *from) {
  __requires("n % 4 == 0");
  __modifies("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] += from[i];
}

void kernel(int n, float *a, float *b) {
  add(6, a, b);
}
