// script: Omp.adopt([cFunDef("kernel"), dBody, dChild(1)])
// expect: refuse
// says: not proved
void kernel(int n, double *a, double *b) {
  double t = 1;
#pragma omp parallel
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] += a[i + 1];
#pragma omp for schedule(static, 2)
    for (int i = 0; i < n; i++) b[i] += t;
  }
}
