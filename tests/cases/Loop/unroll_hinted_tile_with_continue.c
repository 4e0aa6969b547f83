// script: Loop.tile(4, [cFor("i")], index="bi")
// script: Loop.unroll([cFor("i")])
// shows: GCC unroll
void kernel(int n, float *a) {
#pragma GCC unroll 2
  for (int i = 0; i < n; i++) {
    if (a[i] > 0) continue;
    a[i] = 0;
  }
}
