// script: Matrix.stage([cFor("k")], var="c")
// shows: c_copy_written
void kernel(int n, int *c, const int *low, const int *high) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) {
      if (high[k] < c[j]) c[j] = high[k];
      if (low[k] > c[j]) c[j] = low[k];
    }
}
