// script: Omp.adopt([cFunDef("kernel"), dBody, dChild(1)])
// expect: refuse
// says: `t` is private, but values may flow
void kernel(int n, double *a, double *b) {
  double t = 1;
#pragma omp parallel firstprivate(t)
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++) t += a[i];
#pragma omp for schedule(static, 2)
    for (int i = 0; i < n; i++) b[i] += t;
  }
}
