// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// shows: ot_apart\(
static float *pick(int f, float *x, float *y) {
  if (f) return x;
  return y;
}
void kernel(int n, int f, float *a, float *b) {
  float *p = pick(f, a, b);
  for (int i = 0; i < n; i++) p[i + 1] = a[i] + 1;
}
