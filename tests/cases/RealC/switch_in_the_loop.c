// sketch: function kernel
// sketch: parallel for i { ... }
// shows: case 1:
void kernel(int n, int mode, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) {
    switch (mode) {
    case 0:
      y[i] = x[i];
      break;
    case 1:
    case 2:
      y[i] = -x[i];
      break;
    default:
      y[i] = 0;
    }
  }
}
