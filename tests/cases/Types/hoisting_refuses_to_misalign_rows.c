// script: Loop.hoist_alloc([cVarDef("t")])
// expect: refuse
// says: `t` would lose its alignment: its address is taken
void fill(float *aligned_cells);
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) {
    _Alignas(32) float t[6];
    fill(t);
    a[i] = t[5];
  }
}
