// command: check
// expect: refuse
// says: outside its contract
#include <optitrust.h>
void kernel(int n, float *a) {
  __modifies("a => Matrix(8, n)");
  for (int band = 0; band < 2; band++) {
    __only_this_iteration_modifies("a => MatrixTile((band, 4), (0, n))");
    for (int j = 0; j < n; j++) a[4 * n + j] = 0;
  }
}
