// sketch: parallel for scale[2].i { ... }
// shows: (?s)scale\(n, a\);.*omp parallel for.*b\[i\]
static void scale(int n, float *cells) {
  for (int i = 0; i < n; i++) cells[i] *= 2;
}
void kernel(int n, float *a, float *b) {
  scale(n, a);
  scale(n, b);
}
