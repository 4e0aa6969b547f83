// sketch: function kernel
// sketch: for j { for i { b = _; } }
// shows: fill\(n, a\);
// lacks: outer\(n, b\);
static void fill(int n, float *dst) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) dst[j * n + i] = i - j;
}
static void outer(int n, float *out) { fill(n, out); }
void kernel(int n, float *a, float *b) {
  fill(n, a);
  outer(n, b);
}
