// command: verify
// shows: is proved equal.*p from -?\d+ to ([6-9]\d\d|\d{4})
void kernel(int m, int n, int p, const float *restrict A, const float *restrict B, float *restrict C) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) C[i * n + j] += A[i * p + k] * B[k * n + j];
}
// file: b.c
void kernel(int m, int n, int p, const float *restrict A, const float *restrict B, float *restrict C) {
  for (int from = 0; from < p; from += 300) {
#pragma omp parallel for if (m > 20)
    for (int i = 0; i < m; i++)
      for (int k = from; k < p && k < from + 300; k++) {
        const float a = A[i * p + k], *line = B + k * n;
        for (float *cell = C + i * n, *end = cell + n; cell != end;) *cell++ += *line++ * a;
      }
  }
}
