// script: Matrix.stage([cFor("j")], var="y", into="total")
// shows: total \+=
void kernel(unsigned long n, unsigned long m, double *y, const double *a) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long j = 0; j < m; j++) y[i] += a[i * m + j];
}
