// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: ot_has_vectors
// lacks: _parts
void kernel(int rows, int n, const unsigned *m, unsigned *out) {
  for (int r = 0; r < rows; r++)
    for (int k = 0; k < n; k++) out[r] += m[r * n + k] ^ out[r];
}
