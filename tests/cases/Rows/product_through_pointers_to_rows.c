// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// cc: clang-19
// shows: ot_float8 C_copy
#include <stddef.h>
void kernel(size_t n, float *A[], float *B[], float *C[]) {
  for (size_t i = 0; i < n; i++) {
    float *c = C[i], *a = A[i];
    for (size_t k = 0; k < n; k++) {
      const float *b = B[k];
      for (size_t j = 0; j < n; j++) c[j] += a[k] * b[j];
    }
  }
}
