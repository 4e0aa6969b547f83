// script: Matrix.localize([cFor("i")], var="row")
// expect: refuse
// says: is a variable of the file
static double row[8];
double peek(void) { return row[0]; }
void kernel(int n, double *a) {
  a[0] = 1;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
}
