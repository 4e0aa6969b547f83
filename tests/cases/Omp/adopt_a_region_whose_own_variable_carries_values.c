// script: Omp.adopt([cFunDef("kernel"), dBody, dChild(1)])
// expect: refuse
// says: `u` is private, but values may flow
void kernel(int n, double *a, double *b) {
  double t = 1;
#pragma omp parallel
  {
    double u;
#pragma omp for nowait
    for (int i = 0; i < n; i++) u += a[i];
#pragma omp for schedule(static, 2)
    for (int i = 0; i < n; i++) b[i] += t;
  }
}
