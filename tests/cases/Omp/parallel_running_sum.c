// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `total`
void kernel(int n, int *a) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    total += a[i];
    a[i] = total;
  }
}
