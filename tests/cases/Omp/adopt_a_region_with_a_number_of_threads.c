// script: Omp.adopt([cFunDef("kernel"), dBody, dChild(1)])
// expect: refuse
// says: does not know `num_threads`
void kernel(int n, double *a, double *b) {
  double t = 1;
#pragma omp parallel num_threads(2)
  {
#pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] *= t;
#pragma omp for schedule(static, 2)
    for (int i = 0; i < n; i++) b[i] += t;
  }
}
