// sizes: n=1000 out=n*n in=(n+6)*(n+6) taps=49
/* A 7x7 convolution of an image. */
void kernel(int n, float *out, const float *in, const float *taps) {
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) {
      float sum = 0;
      for (int dy = 0; dy < 7; dy++)
        for (int dx = 0; dx < 7; dx++) sum += in[(y + dy) * (n + 6) + x + dx] * taps[dy * 7 + dx];
      out[y * n + x] = sum;
    }
}
