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
void kernel(int m, int n, int p, const float *A, const float *B, float *C) {
  int i, j, k;
  float s;
#pragma omp parallel for private(j, k, s) schedule(dynamic, 4)
  for (i = 0; i < m; i++)
    for (j = 0; j < n; j++) {
      s = 0;
      for (k = 0; k < p; k++) s += A[i * p + k] * B[k * n + j];
      C[i * n + j] = s;
    }
}
