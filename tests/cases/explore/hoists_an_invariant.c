// sketch: scale = _;
// sketch: for i { a = _; }
// shows: (?s)scale = .*for
void kernel(int n, float f, float *a) {
  for (int i = 0; i < n; i++) {
    float scale = f * f + 1;
    a[i] = a[i] * scale;
  }
}
