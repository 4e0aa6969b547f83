// command: verify
// expect: refuse
// says: not -?3276[78]
#include <stdint.h>

void kernel(int n, const int16_t *x, const int16_t *y, int16_t *z) {
  for (int i = 0; i < n; i++) {
    int s = x[i] + y[i];
    z[i] = s > 32767 ? 32767 : s < -32768 ? -32768 : s;
  }
}
// file: b.c
#include <stdint.h>

void kernel(int n, const int16_t *x, const int16_t *y, int16_t *z) {
  for (int i = 0; i < n; i++) {
    __asm__("");
    z[i] = x[i] + y[i];
  }
}
