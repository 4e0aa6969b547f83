#include "image.h"
#include <math.h>

/* Unsharp masking. Detail below the threshold is taken for noise, and is faded in. */
void sharpen(Image *image, const Image *blurred, float amount, float threshold) {
  int count = image->width * image->height;
  float *pixel = image->pixels;
  const float *smooth = blurred->pixels;
  for (int i = 0; i < count; i++) {
    float detail = pixel[i] - smooth[i];
    if (fabsf(detail) < threshold) detail *= fabsf(detail) / threshold;
    pixel[i] += amount * detail;
  }
}

/* Inks the edges, and applies a gamma of 2. */
void to_bytes(const Image *image, const Image *edges, unsigned char *bytes) {
  int count = image->width * image->height;
  const float *pixel = image->pixels, *edge = edges->pixels;
  for (int i = 0; i < count; i++) {
    float light = fminf(fmaxf(pixel[i] - 0.2f * edge[i], 0), 1);
    bytes[i] = (unsigned char)roundf(255 * sqrtf(light));
  }
}
