// script: Matrix.tile(4, [cFor("t")], var="a")
// shows: j / 4
// args: n=7 m=10
// args: n=0 m=3
void kernel(int n, int m, float *a) {
  for (int t = 0; t < 3; t++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) a[i * m + j] += t * i;
}
