// script: Loop.reverse([cFor("i")])
// flags: --assume-no-alias
// overlap: no
// shows: ot_apart\(
struct view { float *cells; };
static void point(struct view *v, float *to) { v->cells = to; }
void kernel(int n, int f, float *a, float *b) {
  (void)f;
  (void)b;
  struct view v;
  point(&v, a);
  float *p = v.cells;
  for (int i = 0; i < n; i++) p[i + 1] = a[i] + 1;
}
