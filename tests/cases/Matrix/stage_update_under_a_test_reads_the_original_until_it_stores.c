// script: Matrix.stage([cFor("k")], var="c")
// shows: c_copy_written\[j\] \? c_copy\[j\] : c\[
void kernel(int n, double *c, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      if (a[i * n + k] > 0)
        for (int j = 0; j < n; j++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}
