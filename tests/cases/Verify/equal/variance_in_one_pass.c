// command: verify
// flags: --fp relaxed
// shows: is proved equal
double kernel(int n, const double *x) {
  double mean = 0, spread = 0;
  for (int i = 0; i < n; i++) mean += x[i] / n;
  for (int i = 0; i < n; i++) spread += (x[i] - mean) * (x[i] - mean);
  return n > 0 ? spread / n : 0;
}
// file: b.c
double kernel(int n, const double *x) {
  double sum = 0, squares = 0;
  for (int i = 0; i < n; i++) sum += x[i], squares += x[i] * x[i];
  return n > 0 ? squares / n - sum * sum / n / n : 0;
}
