// script: Matrix.localize([cFor("i")], var="row")
// expect: refuse
// says: may be read after the loop
void kernel(int n, double *a) {
  double row[8] = {0};
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
  a[0] = row[0];
}
