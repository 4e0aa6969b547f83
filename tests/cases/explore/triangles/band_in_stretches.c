// sketch: for i by 4 { for k { unroll for i { y += _; } } }
// shows: for \(long k = bi \+ 3; k < bi \+ 41; k\+\+\)\s+for \(int i = bi; i < bi \+ 4;
// args: n=150
void kernel(int n, float *y, const float *a, const float *x) {
  for (int i = 0; i < n; i++)
    for (int k = i; k <= i + 40; k++) y[i] += a[i * n + k] * x[k];
}
