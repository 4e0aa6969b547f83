// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: ot_rows_apart\(C,
// shows: ot_double4 C_copy
void kernel(int n, int m, int p, double **A, double **B, double **C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      C[i][j] = 0;
      for (int k = 0; k < p; k++) C[i][j] += A[i][k] * B[k][j];
    }
}
