// sketch: for i by 4 { for i { if (x > _) { for k { for j { a += _; } } } else { ... } } }
// shows: (?s)\+= 4.*for \(int k.*for \(int j
void kernel(int n, const float *x, float a[n][4][4]) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) {
      for (int j = 0; j < 4; j++)
        for (int k = 0; k < 4; k++) a[i][k][j] += x[i];
    } else {
      a[i][0][0] = 0;
    }
}
