// script: Matrix.localize([cFor("i")], var="row")
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)int i = 0.*double row\w*\[8\]
void kernel(int n, double *a) {
  double row[8];
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) a[8 * i + j] = row[7 - j];
  }
  for (int k = 0; k < n; k++) {
    row[0] = a[k];
    a[k] = row[0] + 1;
  }
}
