// script: Omp.simd([cFor("i")])
// script: Omp.parallel_for([cFor("j")])
// expect: refuse
// says: no parallel loop inside
void kernel(int n, double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] += 1;
}
