// command: verify
// expect: refuse
// says: out of bounds, at byte 2048 of `r`
void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int k = 0; k < p; k++) s += A[i * p + k] * B[k * n + j];
      C[i * n + j] = s;
    }
}
// file: b.c
void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  float r[512];
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int k = 0; k < p; k++) r[k] = A[i * p + k];
      for (int k = 0; k < p; k++) s += r[k] * B[k * n + j];
      C[i * n + j] = s;
    }
}
