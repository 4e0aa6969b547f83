// script: Loop.unswitch([cFor("i")])
// shows: if \(is_transposed\)
// lacks: is_transposed \? [^}]*\} else
void kernel(int n, int is_transposed, float *restrict c, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = is_transposed ? a[j * n + i] : a[i * n + j];
      c[i * n + j] *= is_transposed ? 2 : 0.1;
    }
}
