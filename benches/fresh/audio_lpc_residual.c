// options: --arg order=12 --arg count=8192
// data: NEW(int, x, 8192 + 12, BELOW(4000) - 2000) NEW(int, c, 12, BELOW(2000) - 1000) NEW(int, r, 8192, 0)
// call: kernel(x + 12, 8192, c, 12, 10, r)
#include <stdint.h>
void kernel(const int32_t *data, int count, const int32_t *coefs, int order, int shift, int32_t *residual) {
  for (int i = 0; i < count; i++) {
    int32_t sum = 0;
    const int32_t *history = data + i;
    for (int j = 0; j < order; j++) sum += coefs[j] * *--history;
    residual[i] = data[i] - (sum >> shift);
  }
}
