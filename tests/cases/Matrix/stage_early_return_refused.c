// script: Matrix.stage([cFor("i")], var="y")
// expect: refuse
// says: may leave
void kernel(int n, int stop, double *y) {
  for (int i = 0; i < n; i++) {
    y[i] += 1;
    if (i == stop) return;
  }
}
