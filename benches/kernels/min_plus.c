// sizes: n=400 c=n*n a=n*n b=n*n
/* The product of two matrices of distances, in which the least sum wins. */
void kernel(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float best = 1e30f;
      for (int k = 0; k < n; k++) {
        float through = a[i * n + k] + b[k * n + j];
        if (through < best) best = through;
      }
      c[i * n + j] = best;
    }
}
