// command: verify
// shows: is proved equal for all data in buffers that do not overlap
void kernel(int n, const float *w, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = w[0] * x[i] + w[1] * x[i + 1] + w[2] * x[i + 2];
}
// file: b.c
void kernel(int n, const float *w, const float *x, float *y) {
  const float w0 = w[0], w1 = w[1], w2 = w[2];
  float left = x[0], middle = x[1];
  for (int i = 0; i < n; i++) {
    float right = x[i + 2];
    y[i] = w0 * left + w1 * middle + w2 * right;
    left = middle;
    middle = right;
  }
}
