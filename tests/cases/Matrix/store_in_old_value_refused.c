// script: Matrix.store_in([cFor("i")], var="sum", into="y")
// expect: refuse
// says: dependence through `y`
void kernel(int n, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j <= i; j++) sum += y[j];
    y[i] = sum;
  }
}
