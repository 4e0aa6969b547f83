// script: Matrix.tile(4, [cVarDef("t")])
#include <stdio.h>
#include <stdlib.h>
int kernel(const int *size) {
  const int m = size[0], n = size[1];
  int *t = malloc(m * n * sizeof(int));
  for (int k = 0; k < m * n; k++) t[k] = k;
  int r = t[3] + t[17];
  free(t);
  return r;
}
int main(void) { printf("%d %d\n", kernel((int[]){5, 6}), kernel((int[]){-5, -6})); }
