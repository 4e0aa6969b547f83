// script: Loop.hoist_alloc([cVarDef("x")])
// expect: refuse
// says: what `#pragma omp parallel` governs
void kernel(int n, double *restrict a) {
  for (int t = 0; t < 4; t++) {
#pragma omp parallel
    {
      double x[2];
#pragma omp for
      for (int i = 0; i < n; i++) { x[0] = a[i] + 1; x[1] = a[i]; a[i] = x[0] * x[1]; }
    }
  }
}
