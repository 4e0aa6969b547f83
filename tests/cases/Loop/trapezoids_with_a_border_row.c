// script: Loop.tile_trapezoids(3, 16, [cFor("t")])
// shows: bi \+= 16
void kernel(int steps, int n, int m, double h[n][m], double e[n][m], const double *source) {
  for (int t = 0; t < steps; t++) {
    for (int j = 0; j < m; j++) e[0][j] = source[t];
    for (int i = 1; i < n; i++)
      for (int j = 0; j < m; j++) e[i][j] -= h[i][j] - h[i - 1][j];
    for (int i = 0; i <= n - 2; i++)
      for (int j = 0; j < m; j++) h[i][j] -= (e[i + 1][j] - e[i][j]) / 2;
  }
}
