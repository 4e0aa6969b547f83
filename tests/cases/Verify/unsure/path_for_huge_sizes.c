// command: verify
// expect: unusable
// says: (?s)b.c:2:\d+: error: .*never ran.*pass --arg n=2000000001
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  if (n > 2000000000) n--;
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
