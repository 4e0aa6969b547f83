// script: Matrix.tile(4, [cVarDef("t")])
#include <stdio.h>
#include <stdlib.h>
int kernel(int m, int n) {
  int *t = malloc(m * n * sizeof(int));
  for (int k = 0; k < m * n; k++) t[k] = k;
  int r = t[3] + t[17];
  free(t);
  return r;
}
int main(void) { printf("%d %d\n", kernel(5, 6), kernel(-5, -6)); }
