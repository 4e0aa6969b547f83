// sizes: n=400 b=n*n l=n*n
/* Solves l x = b in place for many right-hand sides; l has a unit diagonal. */
void kernel(int n, double *b, const double *l) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      for (int k = 0; k < i; k++) b[i * n + j] -= 0.001 * l[i * n + k] * b[k * n + j];
}
