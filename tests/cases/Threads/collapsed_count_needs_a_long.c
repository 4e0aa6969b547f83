// script: Omp.parallel_for([cFor("i")], collapse=2)
// shows: collapse\(2\).*\n *for \(long i = 0
void kernel(int n, int m, float a[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i][j] += 1;
}
