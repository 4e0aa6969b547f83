// script: Arith.simpl([cFunBody("kernel")], nosimpl=[cFor("j")])
// shows: a\[i\] = b\[i\];
// shows: b\[j\] = a\[j\] \* 1.0;
void kernel(int n, double *a, double *b) {
  for (int i = 0; i < n; i++) a[i] = b[i] * 1.0;
  for (int j = 0; j < n; j++) b[j] = a[j] * 1.0;
}
