// sketch: simd for i { y += _ * 0.125; }
// shows: 0\.125
void kernel(int n, double *restrict y, const double *restrict x) {
  for (int i = 0; i < n; i++) y[i] += x[i] / 8;
}
