// script: Omp.parallel_for([cFor("i")])
// lacks: allocate
void kernel(int n, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double t[1000] = {1};
    y[i] = t[i % 2];
  }
}
