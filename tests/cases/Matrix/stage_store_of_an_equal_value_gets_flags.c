// script: Matrix.stage([cFor("k")], var="c")
// shows: if \(c_copy_written\[j\]\)
/* `<=` may put -0.0 in the place of 0.0, which no comparison shows afterwards. */
void kernel(int n, float *c, const float *b) {
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++)
      if (b[k * n + j] <= c[j]) c[j] = b[k * n + j];
}
