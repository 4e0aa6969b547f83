// script: Loop.hoist_alloc([cVarDef("t")])
// shows: \(\*t\)\[8\]
#include <stdint.h>
static void fill(float *cells) { cells[5] = (uintptr_t)cells % 32; }
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    float t[8] __attribute__((aligned(32)));
    fill(t);
    a[i] = t[5];
  }
}
