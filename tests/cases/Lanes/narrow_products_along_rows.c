// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: ot_dot_pairs_short16\(
void kernel(int rows, int n, const signed char *m, const unsigned char *v, int *out) {
  for (int r = 0; r < rows; r++) {
    int sum = r;
    for (int k = 0; k < n; k++) {
      int gap = m[r * n + k] - v[k];
      sum += gap * gap;
    }
    out[r] = sum;
  }
}
