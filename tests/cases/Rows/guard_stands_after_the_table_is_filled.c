// script: Loop.swap([cFor("j")])
// shows: (?s)t\[1\] = other;.*ot_rows_apart\(t
void kernel(int n, int m, double **t, double *other) {
  for (int k = 0; k < 3; k++) {
    t[1] = other;
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++) t[i][j] = 2 * t[i][j] + i;
  }
}
