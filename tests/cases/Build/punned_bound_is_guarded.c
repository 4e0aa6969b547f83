// script: Loop.reverse([cFor("i")])
// flags: --cflags '-O2 -fno-strict-aliasing'
// cflags: -fno-strict-aliasing
// shows: ot_apart
#include <stdio.h>
struct vector { int count; float cells[7]; };
void kernel(struct vector *v, float *out) {
  for (int i = 0; i < v->count; i++) out[i] = 0;
}
int main(void) {
  struct vector v = {4, {1, 2, 3}}, w = v;
  kernel(&v, (float *)&v);
  kernel(&w, w.cells + 1);
  printf("%g %g\n", v.cells[1], w.cells[1]);
}
