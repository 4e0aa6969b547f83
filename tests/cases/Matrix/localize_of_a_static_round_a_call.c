// script: Matrix.localize([cFor("i")], var="row")
// expect: refuse
// says: may be used by a call
void again(void);
void kernel(int n, double *a) {
  static double row[8];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    again();
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
}
