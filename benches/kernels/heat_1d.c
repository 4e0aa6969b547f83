// sizes: steps=50 n=1000000 a=n b=n
/* The heat equation on a rod, with a copy after each step. */
void kernel(int steps, int n, float *a, float *b) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = 0.33333f * (a[i - 1] + a[i] + a[i + 1]);
    for (int i = 1; i < n - 1; i++) a[i] = b[i];
  }
}
