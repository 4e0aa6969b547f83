#include "image.h"
#include <stdio.h>
#include <stdlib.h>

Image new_image(int width, int height) {
  Image image = {width, height, calloc((size_t)width * height, sizeof(float))};
  if (!image.pixels) {
    perror("photo");
    exit(1);
  }
  return image;
}

void free_image(Image *image) { free(image->pixels); }

/* Stands in for a camera: a chequered board, with noise and some dead pixels. */
void expose(Image *image, unsigned seed) {
  int width = image->width, height = image->height;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      unsigned noise = (y * width + x + seed) * 2654435761u;
      noise = (noise ^ noise >> 15) * 2246822519u >> 22;
      image->pixels[y * width + x] = (noise < 4 ? 0 : 300 + ((x ^ y) & 64) * 6 + (int)noise / 8) / 1024.0f;
    }
}
