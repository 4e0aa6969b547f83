// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// lacks: bj|bk
/* Work-sharing inside the user's own parallel region. */
void kernel(int n, double a[40][40][40], const double b[40][40][40]) {
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) a[i][j][k] += 0.5 * b[i][j][k];
  }
}
