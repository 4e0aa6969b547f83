// script: Matrix.stage([cFor("k")], var="c")
// shows: if \(c_copy\[j\] < c\[
// lacks: _written
void kernel(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++) {
        float through = a[i * n + k] + b[k * n + j];
        if (c[i * n + j] > through) c[i * n + j] = through;
      }
}
