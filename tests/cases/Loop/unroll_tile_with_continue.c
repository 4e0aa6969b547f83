// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.unroll([cFor("i")])
// shows: GCC unroll 4
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    if (a[i] > 0) continue;
    a[i] = 0;
  }
}
