// script: Loop.tile(4, [cFor("j")], index="bj")
// shows: bj \+= 4
void kernel(int n, int m, float a[n][m]) {
  int i, j;
#pragma omp parallel for private(j)
  for (i = 0; i < n; i++)
    for (j = 0; j < m; j++) a[i][j] += 1;
}
