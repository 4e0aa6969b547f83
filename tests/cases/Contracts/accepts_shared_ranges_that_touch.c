// command: check
// shows: its contract holds
#include <optitrust.h>
void kernel(int n, int *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 1; i < n; i++) {
    __strict();
    __smodifies("for j in 0..i -> &a[j] ~> Cell");
    __spreserves("for j in i..n -> &a[j] ~> Cell");
    a[i] += a[i - 1];
  }
}
