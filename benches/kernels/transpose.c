// sizes: n=2048 b=n*n a=n*n
/* b = the transpose of a. */
void kernel(int n, float *b, const float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[j * n + i] = a[i * n + j];
}
