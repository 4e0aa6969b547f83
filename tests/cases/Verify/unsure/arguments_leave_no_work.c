// command: verify
// flags: --arg n=0
// expect: unusable
// says: never ran
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += 42;
}
