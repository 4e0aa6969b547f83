// script: Loop.skew(2, [cFor("i")])
// shows: steps <= 1099511627776
void kernel(long steps, int n, float *a) {
  for (long t = 0; t < steps; t++)
    for (int i = 1; i < n; i++) a[i] += a[i - 1];
}
