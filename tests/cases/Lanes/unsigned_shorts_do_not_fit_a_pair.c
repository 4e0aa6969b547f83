// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: sum_parts
// lacks: dot_pairs
void kernel(int rows, int n, const unsigned short *m, const unsigned char *v, unsigned *out) {
  for (int r = 0; r < rows; r++) {
    unsigned sum = 0;
    for (int k = 0; k < n; k++) sum += m[r * n + k] * v[k];
    out[r] = sum;
  }
}
