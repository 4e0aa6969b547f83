// sketch: for i by 8 { for i { a = _; } for i { b = _; } }
void kernel(int n, float *a, float *b) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = a[i] * 2;
}
