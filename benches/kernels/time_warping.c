// sizes: n=1500 d=n*n x=n y=n
/* The table of dynamic time warping between two series. */
void kernel(int n, float *d, const float *x, const float *y) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      float up = d[(i - 1) * n + j], left = d[i * n + j - 1], both = d[(i - 1) * n + j - 1];
      float nearer = up < both ? up : both;
      d[i * n + j] = (x[i] - y[j]) * (x[i] - y[j]) + (left < nearer ? left : nearer);
    }
}
