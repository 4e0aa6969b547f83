/* photo [OUTPUT.pgm]: develops a burst of frames, prints the brightness of each, and may save the last. */
#include "image.h"
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, FRAMES = 24 };

static int save(const char *path, const unsigned char *bytes) {
  FILE *file = fopen(path, "wb");
  if (file && fprintf(file, "P5 %d %d 255\n", WIDTH, HEIGHT) > 0 && fwrite(bytes, WIDTH, HEIGHT, file) == HEIGHT &&
      fclose(file) == 0)
    return 0;
  perror(path);
  return 1;
}

int main(int argc, char **argv) {
  static unsigned char bytes[WIDTH * HEIGHT];
  Image raw = new_image(WIDTH, HEIGHT), clean = new_image(WIDTH, HEIGHT), soft = new_image(WIDTH, HEIGHT);
  for (int frame = 0; frame < FRAMES; frame++) {
    expose(&raw, 7919 * frame);
    remove_specks(&raw, &clean);
    blur(&clean, &raw, &soft, 1.8f);
    sharpen(&clean, &soft, 0.8f, 0.03f);
    find_edges(&soft, &raw);
    to_bytes(&clean, &raw, bytes);
    unsigned total = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) total += bytes[i];
    printf("frame %d: brightness %.6f\n", frame, (double)total / (WIDTH * HEIGHT));
  }
  free_image(&raw);
  free_image(&clean);
  free_image(&soft);
  return argc > 1 ? save(argv[1], bytes) : 0;
}
