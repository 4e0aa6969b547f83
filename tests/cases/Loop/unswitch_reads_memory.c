// script: Loop.unswitch([cFor("i")])
// shows: if \(mode\[0\] > 0\)
void kernel(int n, const float *mode, float *a) {
  for (int i = 0; i < n; i++) {
    float t = a[i];
    if (mode[0] > 0) { float t = 2; a[i] *= t; } else a[i] = -t;
    if (i == 7) break;
  }
}
