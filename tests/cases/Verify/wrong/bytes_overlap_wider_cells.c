// command: verify
// flags: --overlap
// expect: refuse
// says: in=&out\[
#include <stdint.h>

void kernel(int n, const uint8_t *in, uint16_t *out) {
  for (int i = 0; i < n; i++) out[i] = in[i] + 1;
}
// file: b.c
#include <stdint.h>

void kernel(int n, const uint8_t *in, uint16_t *out) {
  for (int i = n - 1; i >= 0; i--) out[i] = in[i] + 1;
}
