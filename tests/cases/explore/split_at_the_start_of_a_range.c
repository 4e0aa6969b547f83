// sketch: for k by 4 { ... split for i { for k { a -= _; } } }
// shows: bk \+= 4
void kernel(int n, double *a, const double *l) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) a[i] -= l[i * n + k] * a[k];
}
