// script: Loop.tile(4,[cFor("t")])
void kernel(int n, double *restrict a) {
  double dt;
#pragma omp parallel
  {
    for (int t = 0; t < 100; t++) {
#pragma omp single
      { dt = a[0] / 2; }
#pragma omp for
      for (int i = 0; i < n; i++) a[i] += dt;
    }
  }
}
