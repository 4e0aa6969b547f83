// script: Loop.unswitch([cFor("i")])
// shows: if \(clamps\)
void kernel(int n, int clamps, float *a) {
  for (int i = 0; i < n; i++) {
    a[i] *= 2;
    if (clamps) { if (a[i] > 1) a[i] = 1; if (a[i] < 0) a[i] = 0; }
  }
}
