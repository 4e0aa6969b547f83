// sketch: function kernel
// sketch: parallel for i by 8 { for j by 8 { for i { for j { b = _; } } } }
// lacks: #error
void kernel(int n, const float *restrict a, float *restrict b) {
  int i, j;
#ifdef _OPENMP
#pragma omp parallel for private(j) \
    schedule(static)
#endif
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) b[j * n + i] = a[i * n + j];
}
