// script: Matrix.tile(4, [cVarDef("a")])
// shows: \(i / 4 \*
// args: n=7 m=13
#include <stdlib.h>
void kernel(int n, int m, float *out) {
  float *a = malloc(sizeof(float) * n * m);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] = i * 100 + j;
  for (int k = 0; k < n * m; k++) out[k] = a[k];
  free(a);
}
