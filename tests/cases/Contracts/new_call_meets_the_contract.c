// script: Function.uninline([cFunDef("kernel"), cFor("i")], fct=[cFunDef("shift")])
// overlap: no
// shows: shift\(n, x, y\)
#include <optitrust.h>
void shift(int n, float *a, float *b) {
  __modifies("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++) a[i] = b[i] + 1;
}
void kernel(int n, float *x, float *y) {
  __modifies("x ~> Matrix1(n), y ~> Matrix1(n)");
  for (int i = 0; i < n; i++) x[i] = y[i] + 1;
}
