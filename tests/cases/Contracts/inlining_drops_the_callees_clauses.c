// script: Function.inline([cFunDef("kernel"), cCall("add")])
// shows: (?s)kernel\([^{]*\{\s+__modifies\("a ~> Matrix1\(8\), b ~> Matrix1\(8\)"\);[^_]*$
// overlap: no
#include <optitrust.h>

void add(int n, float *to, const float *from) {
  __requires("n % 4 == 0");
  __modifies("to ~> Matrix1(n)");
  __reads("from ~> Matrix1(n)");
  for (int i = 0; i < n; i++) to[i] += from[i];
}

void kernel(float *a, float *b) {
  __modifies("a ~> Matrix1(8), b ~> Matrix1(8)");
  add(8, a, b);
}
