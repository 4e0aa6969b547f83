// command: check
// expect: refuse
// says: `t` out of bounds
#include <optitrust.h>

void kernel(int n) {
  __pure();
  double *t = malloc(n * sizeof(float));
  for (int i = 0; i < n; i++) t[i] = 0;
  free(t);
}
