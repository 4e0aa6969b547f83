// options: --arg inputs=512 --arg outputs=256 --arg batch=8
// data: NEW(u8, x, 8 * 512, BELOW(256)) NEW(s8, w, 256 * 512, BELOW(255) - 127) NEW(int, b, 256, BELOW(999)) NEW(u8, y, 8 * 256, 0)
// call: kernel(8, 512, 256, x, w, b, y, 0.0005f)
#include <math.h>
#include <stdint.h>
void kernel(int batch, int inputs, int outputs, const uint8_t *x, const int8_t *w, const int32_t *bias, uint8_t *y, float scale) {
  for (int n = 0; n < batch; n++)
    for (int o = 0; o < outputs; o++) {
      int32_t acc = bias[o];
      for (int i = 0; i < inputs; i++) acc += (x[n * inputs + i] - 128) * w[o * inputs + i];
      int level = (int)nearbyintf(acc * scale) + 128;
      y[n * outputs + o] = level < 0 ? 0 : level > 255 ? 255 : level;
    }
}
