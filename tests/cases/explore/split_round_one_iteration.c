// sketch: for k { for i { simd split for j { d = _; } for j { d = _; } simd for j { d = _; } } }
// shows: omp simd.*\s+for \(int j = k \+ 1
void kernel(int n, int d[n][n]) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) d[i][j] = d[i][j] | (d[i][k] & d[k][j]);
}
