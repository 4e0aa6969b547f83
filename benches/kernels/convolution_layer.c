// sizes: n=128 out=24*n*n in=24*(n+2)*(n+2) weights=24*24*9
/* A 3x3 convolution from 24 channels to 24. */
void kernel(int n, float *out, const float *in, const float *weights) {
  for (int o = 0; o < 24; o++)
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++)
        for (int c = 0; c < 24; c++)
          for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
              out[(o * n + y) * n + x] +=
                  weights[((o * 24 + c) * 3 + dy) * 3 + dx] * in[(c * (n + 2) + y + dy) * (n + 2) + x + dx];
}
