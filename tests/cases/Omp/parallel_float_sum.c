// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: --fp relaxed
double kernel(int n, const double *a) {
  double total = 0;
  for (int i = 0; i < n; i++)
    total += a[i];
  return total;
}
