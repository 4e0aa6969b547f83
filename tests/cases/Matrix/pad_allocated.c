// script: Matrix.pad(16, [cVarDef("a")])
// shows: 16
// args: n=5
#include <stdlib.h>
void kernel(int n, float *out) {
  float *a = calloc(n * n, sizeof(float));
  for (int i = 0; i < n; i++) a[i * n + i] = i;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) out[i * n + j] = a[j * n + i];
  free(a);
}
