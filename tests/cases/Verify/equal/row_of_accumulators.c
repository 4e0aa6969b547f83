// command: verify
// shows: is proved equal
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
  float *row = calloc(n + 1, sizeof *row);
  for (int i = 0; i < m; i++) {
    for (int k = 0; k < p; k++)
      for (int j = 0; j < n; j++) row[j] += A[i * p + k] * B[k * n + j];
    memcpy(C + i * n, row, n * sizeof *row);
    memset(row, 0, n * sizeof *row);
  }
  free(row);
}
