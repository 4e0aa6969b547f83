// script: Loop.hoist_alloc([cVarDef("t")])
// expect: refuse
// says: `t` would lose its alignment: a buffer cannot
typedef struct { float x, y, z; } point __attribute__((aligned(16)));
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    point t;
    t.x = a[i];
    a[i] = t.x * t.x;
  }
}
