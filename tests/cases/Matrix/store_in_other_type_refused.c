// script: Matrix.store_in([cFor("i")], var="sum", into="y")
// expect: refuse
// says: another type
void kernel(int n, float *y, const float *a) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < 3; j++) sum += a[i + j];
    y[i] = sum;
  }
}
