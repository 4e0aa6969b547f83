// script: Omp.simd([cFor("i")])
// lacks: __builtin_sqrt
static double sqrt(double x) { return x / 2; }
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i] = sqrt(b[i]);
}
