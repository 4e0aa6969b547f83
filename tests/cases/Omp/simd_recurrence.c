// script: Omp.simd([cFor("i")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, double *a) {
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
