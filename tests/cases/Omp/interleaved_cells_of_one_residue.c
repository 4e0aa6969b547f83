// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[3 * i + 4] = a[6 * (n - i) + 1];
}
