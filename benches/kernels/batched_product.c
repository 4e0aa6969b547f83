// sizes: count=32 m=96 n=112 p=80 c=count*m*n a=count*m*p b=count*p*n
/* Many small matrix products. */
void kernel(long count, long m, long n, long p, float *restrict c, const float *restrict a, const float *restrict b) {
  for (long s = 0; s < count; s++)
    for (long i = 0; i < m; i++)
      for (long j = 0; j < n; j++) {
        float sum = 0.0f;
        for (long k = 0; k < p; k++) sum += a[(s * m + i) * p + k] * b[(s * p + k) * n + j];
        c[(s * m + i) * n + j] = sum;
      }
}
