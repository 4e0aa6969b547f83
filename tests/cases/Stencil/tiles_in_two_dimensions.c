// script: Stencil.fusion_targets_tile([3, 5], [nbMulti, cFor("y")])
// script: Omp.parallel_for([cFor("by")])
#include <stdlib.h>
void kernel(int h, int w, const float *in, float *out) {
  float *t = malloc(sizeof(float) * (h + 1) * (w + 1));
  int y, x;
  for (y = 0; y < h; y++)
    for (x = 0; x < w; x++) t[y * w + x] = in[y * w + x] * 2;
  for (y = 1; y < h - 1; y++)
    for (x = 1; x < w - 1; x++) out[y * w + x] = t[(y - 1) * w + x - 1] + t[(y + 1) * w + x + 1];
  free(t);
}
