// script: Loop.hoist_alloc([cVarDef("t")])
// shows: t_memory = ot_allocate
#include <stdio.h>
static double kernel(int depth, double *a) {
  for (int i = 0; i < 2000; i++) {
    double t = a[i] + 1;
    a[i] = t / 2;
  }
  return depth == 0 ? a[7] : 1 + kernel(depth - 1, a);
}
int main(void) {
  static double a[2000];
  printf("%g\n", kernel(5000, a));
}
