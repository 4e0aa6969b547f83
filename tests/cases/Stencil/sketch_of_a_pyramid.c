// sketch: parallel for y by 4 {
// sketch:   compute smooth { simd for x { ... } }
// sketch:   for y { simd for x { out = _; } }
// sketch: }
#include <stdlib.h>
void kernel(int h, int w, const float *in, float *out) {
  float *smooth = malloc(sizeof(float) * (2 * h + 1) * (w + 1));
  for (int y = 0; y < 2 * h + 1; y++)
    for (int x = 0; x < w; x++) smooth[y * w + x] = in[y * (w + 1) + x] + in[y * (w + 1) + x + 1];
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[y * w + x] = smooth[2 * y * w + x] + smooth[(2 * y + 2) * w + x];
  free(smooth);
}
