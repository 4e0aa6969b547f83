// sketch: function kernel
// sketch: parallel for y { for x { _ = _; } }
// shows: out->pixels\[
#include <stdint.h>
#include <stdio.h>

typedef struct image {
  size_t width, height;
  uint8_t *pixels;
} image;

void kernel(const image *in, image *out) {
  const size_t width = in->width, height = in->height;
  const uint8_t *restrict from = in->pixels;
  uint8_t *restrict to = out->pixels;
  for (size_t x = 0; x < width; x++)
    for (size_t y = 0; y < height; y++)
      to[y * width + x] = (uint8_t)(255u - from[y * width + x]);
  out->pixels[0] = 0;
}

int main(void) {
  uint8_t a[6] = {1, 2, 3, 4, 5, 6}, b[6];
  image in = {3, 2, a}, out = {3, 2, b};
  kernel(&in, &out);
  for (int q = 0; q < 6; q++) printf("%d\n", b[q]);
}
