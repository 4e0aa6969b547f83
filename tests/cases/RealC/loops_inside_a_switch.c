// sketch: function kernel
// sketch: parallel for i { y += _; }
void kernel(int n, int mode, const float *restrict x, float *restrict y) {
  switch (mode) {
  case 0:
    for (int k = 0; k < n; k++) y[k] = x[k];
    break;
  default:
    for (int i = 0; i < n; i++) y[i] += x[i];
    break;
  }
}
