// sketch: stage x as copy
// sketch: parallel for i { for j { a = _; } }
// sketch: then
// sketch: for k by 4 { ... }
// shows: (?s)copy.*omp parallel.*\+= 4
void kernel(int n, float a[n][n], const float *x, float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = x[j];
  for (int k = 0; k < n; k++) b[k] = k;
}
