// script: Reduce.slide([cFor("k")])
// shows: a\[i - 1\] > 0.5f
void kernel(int n, const float *restrict a, int *restrict b) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < 3; k++) s += a[i + k] > 0.5f;
    b[i] = s;
  }
}
