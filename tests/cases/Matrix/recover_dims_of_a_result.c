// script: Matrix.recover_dims([cVarDef("t")])
// expect: refuse
// says: only subscripted
#include <stdlib.h>
float *kernel(int n) {
  float *t = malloc(sizeof(float) * n);
  for (int i = 0; i < n; i++) t[i] = i;
  return t;
}
