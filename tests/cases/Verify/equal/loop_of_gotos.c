// command: verify
// shows: is proved equal
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  int i = 0;
again:
  if (i >= n) goto done;
  y[i] += a * x[i];
  i++;
  goto again;
done:;
}
