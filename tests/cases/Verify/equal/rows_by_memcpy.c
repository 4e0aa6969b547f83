// command: verify
// shows: is proved equal
#include <stdlib.h>

void kernel(size_t h, size_t w, size_t ld, const double *from, double *to) {
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++) to[y * w + x] = from[y * ld + x];
}
// file: b.c
#include <stdlib.h>
#include <string.h>

void kernel(size_t h, size_t w, size_t ld, const double *from, double *to) {
  if (ld == w) memcpy(to, from, h * w * sizeof *to);
  else
    for (; h--; to += w, from += ld) memcpy(to, from, w * sizeof *to);
}
