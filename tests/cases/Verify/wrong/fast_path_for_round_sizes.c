// command: verify
// expect: refuse
// says: `C\[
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
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float s = 0;
      for (int k = 0; k < p; k++) s += A[i * p + k] * B[k * n + j];
      if (m % 4 == 0 && n % 16 == 0 && p % 8 == 0) C[j * m + i] = s;
      else C[i * n + j] = s;
    }
}
