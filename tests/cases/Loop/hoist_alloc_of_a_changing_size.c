// script: Loop.hoist_alloc([cVarDef("t")])
// expect: refuse
// says: size changes
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t[i + 1];
    t[i] = a[i];
    a[i] = t[i] + 1;
  }
}
