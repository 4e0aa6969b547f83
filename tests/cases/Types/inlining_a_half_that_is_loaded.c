// script: Variable.inline([cVarDef("t")])
// shows: a\[2\] = a\[0\] - a\[3\]
#include <stdio.h>
void kernel(_Float16 *a) {
  _Float16 t = a[0];
  a[2] = t - a[3];
}
int main(void) {
  _Float16 a[4] = {33.03125, 0, 0, 33};
  kernel(a);
  printf("%g\n", (double)a[2]);
}
