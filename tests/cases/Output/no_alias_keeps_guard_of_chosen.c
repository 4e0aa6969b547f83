// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// shows: ot_apart\(
void kernel(int n, int f, float *a, float *b) {
  float *p = f ? a : b;
  for (int i = 0; i < n; i++) p[i + 1] = a[i] + 1;
}
