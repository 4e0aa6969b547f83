// script: Omp.simd([cFor("j")])
// shows: ot_apart\(io\[
// lacks: rows_apart
void kernel(int m, float **io) {
  for (int j = 0; j < m; j++) io[0][j] += io[1][j];
}
