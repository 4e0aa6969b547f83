// script: Matrix.recover_dims([cVarDef("t")])
// expect: refuse
// says: uninitialised
#include <stdlib.h>
void kernel(int n, float *a) {
  float *t = calloc(n, sizeof(float));
  for (int i = 0; i < n; i++) a[i] = t[i];
  free(t);
}
