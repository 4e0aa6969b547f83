// script: Flow.decide([cFor("i")])
// shows: i > 1 \?
// shows: \(i \+ 2\) % n
// shows: i - 2u < 5
// lacks: i > 0
void kernel(int n, const float *a, float *b) {
  for (int i = 1; i < n - 1; i++) b[i] = (i > 1 ? a[i - 2] : 0) + a[(i + 2) % n] + (i - 2u < 5) + (i > 0);
}
