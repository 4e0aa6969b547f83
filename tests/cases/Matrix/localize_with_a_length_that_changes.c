// script: Matrix.localize([cFor("i")], var="row")
// expect: refuse
// says: length that may change
void kernel(int n, double *a) {
  int m = 8;
  double row[m];
  m = 1;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
}
