// command: verify
// flags: --fp relaxed
// expect: unusable
// says: cannot tell a fault from rounding
void kernel(int n, float *x) {
  for (int i = 0; i < n; i++) {
    float v = 0.3f + 0.1f * x[i];
    for (int step = 0; step < 200; step++) v = 3.9f * v * (1 - v);
    x[i] = v;
  }
}
// file: b.c
void kernel(int n, float *x) {
  for (int i = 0; i < n; i++) {
    float v = 0.3f + 0.1f * x[i];
    for (int step = 0; step < 200; step++) v = 3.89f * (v - v * v);
    x[i] = v;
  }
}
