// script: If.elim_true([occFirst, cIf()])
// script: If.elim_false([cIf()])
// lacks: if \(|a\[1\]
// shows: (?s)a\[0\] = 1;.*a\[2\] = 3;
#include <optitrust.h>
void kernel(int n, float *a) {
  __requires("n % 4 == 0");
  if (n % 2 == 0 || n > 100) a[0] = 1;
  if (sizeof(int) == 1) a[1] = 2;
  a[2] = 3;
}
