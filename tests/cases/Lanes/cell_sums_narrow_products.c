// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: out_parts\d*\[row\] \+= ot_dot_pairs
void kernel(int rows, int n, const signed char *m, const signed char *v, unsigned *out) {
  for (int r = 0; r < rows; r++)
    for (int k = 0; k < n; k++) out[r] -= m[r * n + k] * v[k];
}
