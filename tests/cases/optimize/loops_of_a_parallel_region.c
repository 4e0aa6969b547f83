// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// overlap: no
// shows: ot_double4 C_copy
// shows: omp parallel for
void kernel(int n, double alpha, double A[n][n], double B[n][n], double C[n][n]) {
  int i, j, k;
#pragma omp parallel private(j, k)
  {
#pragma omp for schedule(static)
    for (i = 0; i < n; i++)
      for (j = 0; j < n; j++) C[i][j] *= alpha;
#pragma omp for nowait
    for (i = 0; i < n; i++)
      for (j = 0; j < n; j++)
        for (k = 0; k < n; k++) C[i][j] += A[i][k] * B[k][j];
  }
}
