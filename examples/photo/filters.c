#include "image.h"
#include <math.h>

enum { RADIUS = 4 };

static inline int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

/* Keeps each pixel between the least and the greatest of its four neighbours. */
void remove_specks(const Image *in, Image *out) {
  int w = in->width, h = in->height;
  const float *from = in->pixels;
  float *to = out->pixels;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float value = from[y * w + x];
      if (x > 0 && y > 0 && x < w - 1 && y < h - 1) {
        float left = from[y * w + x - 1], right = from[y * w + x + 1];
        float above = from[(y - 1) * w + x], below = from[(y + 1) * w + x];
        value = fminf(value, fmaxf(fmaxf(left, right), fmaxf(above, below)));
        value = fmaxf(value, fminf(fminf(left, right), fminf(above, below)));
      }
      to[y * w + x] = value;
    }
}

/* A Gaussian, along the rows and then along the columns. */
void blur(const Image *in, Image *scratch, Image *out, float sigma) {
  int w = in->width, h = in->height;
  const float *from = in->pixels;
  float *rows = scratch->pixels, *to = out->pixels;
  float taps[2 * RADIUS + 1], total = 0;
  for (int k = -RADIUS; k <= RADIUS; k++) total += taps[k + RADIUS] = expf(-k * k / (2 * sigma * sigma));
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int k = -RADIUS; k <= RADIUS; k++) sum += taps[k + RADIUS] * from[y * w + clamp(x + k, 0, w - 1)];
      rows[y * w + x] = sum / total;
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int k = -RADIUS; k <= RADIUS; k++) sum += taps[k + RADIUS] * rows[clamp(y + k, 0, h - 1) * w + x];
      to[y * w + x] = sum / total;
    }
}

/* The length of Sobel's gradient. Outside the picture, all is black. */
void find_edges(const Image *in, Image *out) {
  int w = in->width, h = in->height;
  const float *from = in->pixels;
  float *to = out->pixels;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float across = 0, down = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
          if (y + dy < 0 || y + dy >= h || x + dx < 0 || x + dx >= w) continue;
          float value = from[(y + dy) * w + x + dx];
          across += dx * (2 - dy * dy) * value;
          down += dy * (2 - dx * dx) * value;
        }
      to[y * w + x] = sqrtf(across * across + down * down);
    }
}
