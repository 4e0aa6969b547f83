// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: if \(ot_has_vectors\(32\)
#include <stdbool.h>
void kernel(unsigned n, const unsigned char *a, const short *b, const double *w, signed char *c) {
  for (unsigned i = 0; i < n; i++) {
    bool is_bright = a[i] & 128;
    double level = w[i];
    if (is_bright) level = level * 2 + (b[i] >> 3);
    if (level > -100 && level < 100) c[i] = level;
    else c[i] ^= a[i] << (b[i] & 3);
  }
}
