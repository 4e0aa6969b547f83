// sketch: for i { a = _; total += _; }
// lacks: (?s)a\[i\] =.*for.*total \+=
double kernel(int n, double *restrict a, double *restrict c) {
  for (int i = 0; i < n; i++) a[i] = i * 0.5;
  double total = 0;
  const int twice = 2;
  for (int k = 0; k < 4; k++) c[k] = k;
  for (int i = 0; i < n; i++) total += a[i] * twice;
  return total;
}
