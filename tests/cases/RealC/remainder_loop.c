// sketch: function kernel
// sketch: for i by 8 { for i { ... } }
void kernel(int n, float *y) {
  int i;
  for (i = 0; i + 1 < n; i += 2) {
    y[i] += 1;
    y[i + 1] += 2;
  }
  for (int k = i; k < n; k++) y[k] += 3;
}
