// command: check
// expect: unusable
// says: no earlier clause makes this a matrix of 2 dimensions
#include <optitrust.h>
void kernel(int n, float *a) {
  __modifies("a => MatrixTile((0, 4), (0, n))");
  a[0] = 0;
}
