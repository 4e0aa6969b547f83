// command: optimize
// expect: refuse
// says: a pragma that may copy the reference `sum`
void kernel(int n, const int *a, int &sum) {
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += a[i];
}
