// script: Loop.normalize([cFor("i")])
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)int i = 0.*double row\w*\[8\]
static double row[8];
void kernel(int n, double *a, double *b) {
  a[0] = 1;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) row[j] = a[8 * i + j];
    for (int j = 0; j < 8; j++) b[8 * i + j] = row[7 - j];
  }
}
