// script: Omp.parallel_for([cFor("i")])
// shows: ot_allocate\(ot_thread_count\(\)
void kernel(int n, int m, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double t[m > 0 ? m : 1];
    t[0] = 0;
    for (int j = 0; j < m; j++) t[j] = x[j] * i;
    y[i] = t[0];
  }
}
