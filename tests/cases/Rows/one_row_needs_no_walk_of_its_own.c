// script: Omp.simd([cFor("j")])
// lacks: rows_apart
void kernel(int n, int m, double **t) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) t[i][j] *= 2;
}
