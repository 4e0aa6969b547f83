// script: Omp.adopt([cFor("i")])
// expect: refuse
// says: not proved
void kernel(int n, double *a) {
#pragma omp parallel for
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}
