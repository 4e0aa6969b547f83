// script: Function.inline([cCall("less")])
// shows: _Float16 x = a\[0\] \* a\[0\]
#include <stdio.h>
static void less(_Float16 x, _Float16 *y) { *y = x - *y; }
void kernel(_Float16 *a) { less(a[0] * a[0], a + 1); }
int main(void) {
  _Float16 a[2] = {33.03125, 1089};
  kernel(a);
  printf("%g\n", (double)a[1]);
}
