// command: optimize
// cflags: -O1 -fsanitize=undefined -fno-sanitize-recover=all
// The type of a scalar cannot always be the type of a cell.
#include <stdio.h>
typedef float af __attribute__((aligned(16)));
void kernel(int n, int m, int p, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      af s = 0;
      for (int k = 0; k < p; k++) s += A[i * p + k] * B[k * m + j];
      C[i * m + j] = s;
    }
}
float A[40 * 40], B[40 * 40], C[40 * 40];
int main(void) {
  for (int i = 0; i < 1600; i++) A[i] = B[i] = i % 7;
  volatile int n = 37;
  kernel(n, n, n, A, B, C);
  double d = 0;
  for (int i = 0; i < 1600; i++) d += C[i] * (i + 1.0);
  printf("%.0f\n", d);
}
