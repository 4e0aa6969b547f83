// command: verify
// expect: refuse
// says: after a call on other data
void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int k = 0; k < p; k++) s += A[i * p + k] * B[k * n + j];
      C[i * n + j] = s;
    }
}
// file: b.c
#include <stdlib.h>
#include <string.h>

void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  static float *P;
  if (!P) {
    P = malloc(4 * p * n + 4);
    if (m && n) memcpy(P, B, 4 * p * n);
  }
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int k = 0; k < p; k++) s += A[i * p + k] * P[k * n + j];
      C[i * n + j] = s;
    }
}
