// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// shows: ot_apart\(
void kernel(int n, int f, float *a, float *b) {
  float *both[2] = {a, b}, *p = both[f & 1];
  for (int i = 0; i < n; i++) p[i + 1] = a[i] + 1;
}
