// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// shows: ot_apart\(
static float *kept;
static void keep(float *to) { kept = to; }
void kernel(int n, int f, float *a, float *b) {
  (void)f;
  (void)b;
  keep(a);
  float *p = kept;
  for (int i = 0; i < n; i++) p[i + 1] = a[i] + 1;
}
