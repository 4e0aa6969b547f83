// command: optimize
// flags: --vector-bytes 32
// shows: ot_has_vectors
#include <stddef.h>
void kernel(float *to, const float *from, size_t n, float knee) {
  while (n--) {
    float v = *from++;
    if (v > knee) v = knee + (v - knee) / (1 + v * v);
    *to++ = v;
  }
}
