// script: Matrix.stage([cFor("i")], var="y", into="own")
// shows: own\[[^]]*\] \+=
void kernel(int n, float *y, const float *x, const float *w) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) y[i + k] += x[i] * w[k];
}
