// script: Omp.simd([cFor("r")])
// flags: --vector-bytes 32
// shows: ot_has_vectors
// lacks: a_cells
void kernel(int rows, int j, int k, float a[][8]) {
  for (int r = 0; r < rows; r++) {
    a[r][j & 7] += 1;
    if (a[r][k & 7] > 2) a[r][k & 7] *= 0.5f;
  }
}
