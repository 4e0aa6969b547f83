// script: Matrix.recover_dims([cVarDef("t")])
// expect: refuse
// says: leave its row
#include <stdlib.h>
void kernel(int h, int w, float *a) {
  float *t = malloc(sizeof(float) * h * w);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) t[y * w + x] = a[y * w + x];
  for (int y = 0; y < h - 1; y++)
    for (int x = 0; x < w; x++) a[y * w + x] = t[y * w + x + 1];
  free(t);
}
