// data: NEW(u8, s, 352 * 288, BELOW(256)) NEW(u8, d, 352 * 288, 0)
// call: kernel(d, s, 352, 288)
#include <stdint.h>
#define CLIP(v, lo, hi) ((v) < (lo) ? (lo) : (v) > (hi) ? (hi) : (v))
#define PEL(dx) row[CLIP(x + (dx), 0, width - 1)]
void kernel(uint8_t *dst, const uint8_t *src, int width, int height) {
  for (int y = 0; y < height; y++) {
    const uint8_t *row = src + y * width;
    for (int x = 0; x < width; x++) {
      int v = (PEL(-2) - 5 * PEL(-1) + 20 * PEL(0) + 20 * PEL(1) - 5 * PEL(2) + PEL(3) + 16) >> 5;
      dst[y * width + x] = CLIP(v, 0, 255);
    }
  }
}
