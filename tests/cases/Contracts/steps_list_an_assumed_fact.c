// script: Loop.tile(4, [cFor("i")])
// args: m=5 n=9
// says: the fact `m <= n` is trusted
// shows: __ghost\(assume, "P := m <= n"\);
// lacks: __admitted
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  __ghost(assume, "P := m <= n");
  for (int i = 0; i < m; i++) a[i] = 0;
}
