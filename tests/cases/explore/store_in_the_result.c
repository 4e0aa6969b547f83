// sketch: store sum in y
// sketch: for j by 4 { for i { for j { sum += _; } } }
// lacks: malloc|aligned_alloc
void kernel(int n, int m, const float *a, const float *x, float *y) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++) sum += a[i * m + j] * x[j];
    y[i] = sum;
  }
}
