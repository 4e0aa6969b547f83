// command: verify
// shows: is proved equal
#include <stdint.h>

void kernel(int n, int channels, const uint8_t *in, uint32_t *out) {
  for (int i = 0; i < n; i++) {
    out[i] = 0;
    for (int c = 0; c < channels; c++) out[i] += in[i * channels + c];
  }
}
// file: b.c
#include <stdint.h>
#include <string.h>

void kernel(int n, int channels, const uint8_t *in, uint32_t *out) {
  int i = 0;
  if (channels == 3)
    for (; i < n - 1; i++) {
      uint32_t word;
      memcpy(&word, in + 3 * i, 4);
      out[i] = (word & 255) + (word >> 8 & 255) + (word >> 16 & 255);
    }
  for (; i < n; i++) {
    out[i] = 0;
    for (int c = 0; c < channels; c++) out[i] += in[i * channels + c];
  }
}
