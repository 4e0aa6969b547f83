// script: Matrix.tile(4, [cVarDef("t")])
// lacks: else
// args: m=5 n=6
#include <stdlib.h>
void kernel(int m, int n, int *out) {
  int *t = malloc(m * n * sizeof(int));
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) t[i * n + j] = i - j;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) out[i] = t[i * n + j];
  free(t);
}
