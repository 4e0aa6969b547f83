// sizes: n=2000 y=n r=n
/* Durbin's solution of a Toeplitz system. */
void kernel(int n, double y[n], double r[n]) {
  double z[n], beta = 1, alpha = -r[0] / n;
  y[0] = alpha;
  for (int k = 1; k < n; k++) {
    beta = (1 - alpha * alpha) * beta;
    double sum = 0;
    for (int i = 0; i < k; i++) sum += r[k - i - 1] * y[i];
    alpha = -(r[k] + sum) / (n * beta);
    for (int i = 0; i < k; i++) z[i] = y[i] + alpha * y[k - i - 1];
    for (int i = 0; i < k; i++) y[i] = z[i];
    y[k] = alpha;
  }
}
