// script: Omp.simd([cFor("i")])
// lacks: \bif\b|\belse\b
void kernel(int n, double *restrict a, const double *restrict b) {
  for (int i = 0; i < n; i++) a[i] += b[i];
}
