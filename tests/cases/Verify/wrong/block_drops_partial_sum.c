// command: verify
// expect: refuse
// says: (?s)b.c:9:9: error: .*`C\[0\]` is .* p=257.*input.c:9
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
  if (!p)
    for (int i = 0; i < m * n; i++) C[i] = 0;
  for (int b = 0; b < p; b += 256)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) {
        float s = 0;
        for (int k = b; k < p && k < b + 256; k++) s += A[i * p + k] * B[k * n + j];
        C[i * n + j] = s;
      }
}
