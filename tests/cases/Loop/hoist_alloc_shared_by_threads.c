// script: Omp.parallel_for([cFor("i")])
// script: Loop.hoist_alloc([cVarDef("t")], indep=["i"])
// expect: refuse
// says: `t`
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t[2];
    t[0] = a[i];
    a[i] = t[0] + 1;
  }
}
