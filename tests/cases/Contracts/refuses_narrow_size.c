// command: check
// expect: refuse
// says: out of bounds
#include <optitrust.h>
void kernel(int n) {
  __pure();
  float *t = malloc((unsigned char)n * sizeof(float));
  for (int i = 0; i < n; i++) t[i] = 0;
  free(t);
}
