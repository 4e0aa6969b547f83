// sizes: h=800 w=900 r=5 out=h*w in=(h+r)*(w+r) taps=r*r
/* A convolution whose window the caller chooses. */
void kernel(int h, int w, int r, double out[h][w], const double in[h + r][w + r], const double taps[r][r]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      out[y][x] = 0;
      for (int u = 0; u < r; u++)
        for (int v = 0; v < r; v++) out[y][x] += taps[u][v] * in[y + u][x + v];
    }
}
