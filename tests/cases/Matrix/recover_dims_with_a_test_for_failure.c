// script: Matrix.recover_dims([nbMulti, cVarDefs(["first", "second"])])
#include <stdlib.h>
#define W 16
int kernel(int h, float *restrict a) {
  float *first = (float *)malloc(sizeof(float) * (h + 1) * W), *second = malloc(sizeof(float) * (h + 1));
  if (!first || second == NULL) {
    free(first);
    free(second);
    return -1;
  }
  for (int y = 0; y < h; y++) {
    second[y] = y;
    for (int x = 0; x < W; x++) first[y * W + x] = a[y * W + x];
  }
  for (int y = 0; y < h - 1; y++)
    for (int x = 1; x < W; x++) a[y * W + x] = first[(y + 1) * W + x - 1] + second[y];
  free(first);
  free(second);
  return 0;
}
