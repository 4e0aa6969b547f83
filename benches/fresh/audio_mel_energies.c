// options: --fp relaxed --arg frames=100 --arg bands=40 --arg bins=257
// data: NEW(float, s, 100 * 257, 1.1 + UNIT) NEW(float, w, 40 * 257, 1 + UNIT) NEW(float, m, 4000, 0)
// call: kernel(100, 40, 257, s, w, m)
#include <math.h>
void kernel(int frames, int bands, int bins, const float *spectrum, const float *filters, float *mel) {
  for (int f = 0; f < frames; f++)
    for (int b = 0; b < bands; b++) {
      float energy = 1e-10f;
      for (int k = 0; k < bins; k++) energy += spectrum[f * bins + k] * filters[b * bins + k];
      mel[f * bands + b] = logf(energy);
    }
}
