// command: check
// shows: kernel: its contract holds
#include <cassert>
#include <optitrust.h>
static int bounded(int k, int n) {
  __requires("n > 0");
  __ensures("0 <= _Res && _Res < n");
  __pure();
  assert(n > 0);
  return k < 0 ? 0 : k < n ? k : n - 1;
}
void kernel(int n, float *a, const float *b) {
  __requires("n > 0");
  __modifies("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  a[ANY(n)] = b[0];
  a[bounded(7, n)] += b[0];
}
