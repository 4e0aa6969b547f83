// sizes: n=800 d=n*n p=n*100 q=n*100
/* Squared distances between two sets of points with 100 coordinates. */
void kernel(int n, float *d, const float *p, const float *q) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < 100; k++) {
        float gap = p[i * 100 + k] - q[j * 100 + k];
        sum += gap * gap;
      }
      d[i * n + j] = sum;
    }
}
