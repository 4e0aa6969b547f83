// script: Matrix.stage([cFor("t")], var="a", into="row")
// shows: omp parallel for schedule\(dynamic\)
void kernel(int n, int m, double *a) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; i++)
    for (int t = 0; t < 3; t++)
      for (int j = 0; j < m; j++) a[i * m + j] += t;
}
