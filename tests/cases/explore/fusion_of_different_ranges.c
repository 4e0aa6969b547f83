// sketch: for i { a = _; b = _; }
void kernel(int n, float *restrict a, float *restrict b) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 1; i < n; i++) b[i] = a[i] - a[i - 1];
}
