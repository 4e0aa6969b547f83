// script: Variable.inline([cVarDef("old")])
// expect: refuse
// says: each thread has a `t` of its own
void kernel(int t, int *a) {
  const int old = t;
#pragma omp parallel for private(t)
  for (int i = 0; i < 64; i++) {
    int u = old;
    a[i] = u;
  }
}
