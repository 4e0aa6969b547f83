// script: Loop.tile(4, [cFor("i")])
// flags: --no-trust
// expect: refuse
// says: `--no-trust` forbids the fact that `kernel` assumes
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  __ghost(assume, "P := m <= n");
  for (int i = 0; i < m; i++) a[i] = 0;
}
