// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: \*\(ot_double2 \*\)
void kernel(int rows, int n, const double *x, double *y) {
  for (int r = 0; r < rows; r++) {
    double state = 0;
    for (int t = 0; t < n; t++) {
      state = 0.5 * state + x[r * n + t];
      y[r * n + t] = state;
    }
  }
}
