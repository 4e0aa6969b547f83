// sketch: parallel for i { ... for k { simd for j { tmp += _; } } }
// sketch: parallel for i by 4 { ... for k { for i { simd for j { D += _; } } } }
// shows: (?s)omp parallel.*omp parallel
void kernel(int n, int m, double tmp[n][m], double A[n][m], double B[m][m], double C[m][m], double D[n][m]) {
  int i, j, k;
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) {
      tmp[i][j] = 0;
      for (k = 0; k < m; ++k) tmp[i][j] += 1.5 * A[i][k] * B[k][j];
    }
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) {
      D[i][j] *= 1.2;
      for (k = 0; k < m; ++k) D[i][j] += tmp[i][k] * C[k][j];
    }
}
