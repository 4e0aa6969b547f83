// script: Loop.unroll([cFor("k")])
// lacks: for \(int k
// shows: x\[i \+ 4\]
void kernel(int n, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    for (int k = 4; k >= 0; k -= 2) {
      float t = x[i + k];
      y[i] += t * t / (k + 1);
    }
}
