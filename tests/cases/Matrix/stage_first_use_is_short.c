// script: Matrix.stage([cFor("t")], var="x", into="copy")
// shows: copy\[
// args: n=9
void kernel(int n, float *restrict y, const float *restrict x) {
  for (int t = 0; t < 2; t++) {
    if (n < 4)
      for (int k = 0; k < n; k++) y[k] += x[k];
    for (int k = 0; k < n; k++) y[k] *= x[k];
  }
}
