// sketch: function kernel
// sketch: parallel for i { y = _; }
void kernel(int n, int mode, const float *x, float *y) {
  float gain;
  switch (mode) {
  case 0: gain = 0.5f; break;
  default: gain = 2;
  }
  for (int i = 0; i < n; i++) y[i] = x[i] * gain;
}
