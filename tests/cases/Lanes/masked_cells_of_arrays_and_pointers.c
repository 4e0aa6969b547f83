// script: Omp.simd([cFor("i")])
// flags: --vector-bytes 32
// shows: store_double4_under
// shows: load_double4_under
void kernel(int n, double grid[3][40], double *changing, const double *fixed) {
  for (int i = 0; i < 40; i++)
    if (grid[0][i] > 0 && i < n) grid[1][i] = grid[2][i] * changing[i] + fixed[i];
}
