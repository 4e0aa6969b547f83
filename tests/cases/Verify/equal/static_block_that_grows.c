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

void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  static float *column;
  static int room;
  if (p > room) column = realloc(column, sizeof(float) * (room = p));
  for (int j = 0; j < n; j++) {
    for (int k = 0; k < p; k++) column[k] = B[k * n + j];
    for (int i = 0; i < m; i++) {
      float s = 0;
      for (int k = 0; k < p; k++) s += column[k] * A[i * p + k];
      C[i * n + j] = s;
    }
  }
}
