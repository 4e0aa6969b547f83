// script: Loop.hoist_alloc([cVarDef("x")])
// args: n=5 m=3
// shows: (?s)= ot_allocate\(1.*for \(int t.*else
void kernel(int n, int m, float *a) {
  for (int t = 0; t < m; t++)
    for (int i = 0; i < (2 * t + 4 > n + m ? 2 * t + 4 : n + m); i++) {
      float x = a[0] + i;
      a[0] = x * 0.5f;
    }
}
