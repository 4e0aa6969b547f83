// command: verify
// shows: is proved equal
void kernel(int h, int w, const float *in, float *out) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = (in[(y - 1) * w + x] + in[(y + 1) * w + x] + in[y * w + x - 1] + in[y * w + x + 1]) / 4;
}
// file: b.c
#include <stdlib.h>
#include <string.h>

void kernel(int h, int w, const float *in, float *out) {
  float *copy = malloc(sizeof *copy * h * w + 1);
  memcpy(copy, in, sizeof *copy * h * w);
  for (int y = 1; y < h - 1; y++) {
    const float *up = copy + (y - 1) * w, *row = up + w, *down = row + w;
    for (int x = 1; x < w - 1; x++) out[y * w + x] = 0.25f * (up[x] + down[x] + row[x - 1] + row[x + 1]);
  }
  free(copy);
}
