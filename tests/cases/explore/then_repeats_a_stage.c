// sketch: for j by 4 { stage y as strip  for i { for j { y += _; } } }
// sketch: then
// sketch: for j by 4 { stage y as strip  for i { simd for j { y += _; } } }
// shows: strip
void kernel(int n, int m, const float a[n][m], float *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) y[j] += a[i][j];
}
