// data: NEW(float, x, 2 * 24000, UNIT) NEW(float, y, 2 * 24000, 0)
// call: kernel(y, x, 24000, 0.3f, 0.25f)
#include <math.h>
void kernel(float *out, const float *in, unsigned frames, float threshold, float ratio) {
  for (unsigned f = 0; f < frames; f++) {
    float l = in[2 * f], r = in[2 * f + 1];
    float level = fmaxf(fabsf(l), fabsf(r)), gain = 1;
    if (level > threshold) gain = (threshold + (level - threshold) * ratio) / level;
    out[2 * f] = l * gain;
    out[2 * f + 1] = r * gain;
  }
}
