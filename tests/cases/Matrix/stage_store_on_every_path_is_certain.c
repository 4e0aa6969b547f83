// script: Matrix.stage([cFor("k")], var="c")
// shows: c\[j\] = c_copy\[j\]
// lacks: _written
void kernel(int n, float *c, const float *b) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) {
      if (b[k * n + j] < 0) {
        c[j] = k;
        continue;
      }
      c[j] += b[k * n + j];
    }
}
