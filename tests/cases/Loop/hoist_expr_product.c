// script: Loop.hoist_expr("scaled", [cVarDef("f"), dInit], dest=[tBefore, cFor("i")], indep=["i"])
// shows: f = scaled\[j\]
void kernel(int n, int m, int d, int *a, const unsigned char *w) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      const int at = j + 1;
      int f = w[at] / (d | 1) + j;
      a[i * m + j] ^= f;
    }
}
