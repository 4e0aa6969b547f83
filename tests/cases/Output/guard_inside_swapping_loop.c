// script: Omp.parallel_for([cFor("i")])
// shows: (?s)for \(int t.*ot_apart
void kernel(int steps, int n, double *a, double *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++) b[i] = a[i - 1] + 1;
    double *old = a;
    a = b;
    b = old;
  }
}
