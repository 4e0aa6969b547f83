// script: Loop.hoist_alloc([cVarDef("t")])
// shows: float \*t =
typedef float wide __attribute__((aligned(16)));
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    wide t = a[i] + 1;
    a[i] = t * t;
  }
}
