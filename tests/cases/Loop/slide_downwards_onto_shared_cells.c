// script: Loop.slide([cFor("i")], size=5, step=2, index="window")
// shows: window -= 6
void kernel(int n, const int *in, int *out) {
  for (int i = n; i >= 0; i -= 3) {
    int half = in[i] / 2;
    if (half & 1) continue;
    out[i / 8] = half;
  }
}
