// command: verify
// shows: is proved equal
void kernel(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) {
    if (x[i] > 6) y[i] = 6;
    else if (x[i] < 0) y[i] = 0;
    else y[i] = x[i];
  }
}
// file: b.c
void kernel(int n, const float *restrict x, float *restrict y) {
#pragma omp parallel for
  for (int i = n - 1; i >= 0; i--) {
    float own = x[i];
    y[i] = own > 6 ? 6 : own < 0 ? 0 : own;
  }
}
