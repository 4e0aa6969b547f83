// command: verify
// flags: --timeout 2
// expect: refuse
// says: hangs.*n=77
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  while (n == 77) continue;
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
