// command: verify
// shows: is proved equal
int kernel(int n, const float *x) {
  int best = 0;
  for (int i = 1; i < n; i++)
    if (x[i] > x[best]) best = i;
  return best;
}
// file: b.c
int kernel(int n, const float *x) {
  if (n < 2) return 0;
  int best = 0;
  float top = x[0];
  for (int i = 1; i < n; i++)
    if (x[i] > top) top = x[i], best = i;
  return best;
}
