// script: Omp.parallel_for([cFor("i")], collapse=2)
// expect: refuse
// says: independent bounds
void kernel(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i][j] += 1;
}
