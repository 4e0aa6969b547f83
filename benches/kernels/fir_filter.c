// sizes: n=500000 y=n x=n+64 taps=64
/* A filter of 64 taps. */
void kernel(int n, float *y, const float *x, const float *taps) {
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = 0; k < 64; k++) sum += taps[k] * x[i + k];
    y[i] = sum;
  }
}
