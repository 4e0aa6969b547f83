// sizes: w=1000 h=1000 out=w*h in=w*h t=w*h
/* A recursive filter of the second order, along the rows and then up the columns. */
void kernel(int w, int h, float out[w][h], float in[w][h], float t[w][h]) {
  float x1, y1, y2;
  for (int i = 0; i < w; i++) {
    x1 = y1 = y2 = 0;
    for (int j = 0; j < h; j++) {
      t[i][j] = 0.2f * in[i][j] + 0.1f * x1 + 0.8f * y1 - 0.3f * y2;
      x1 = in[i][j];
      y2 = y1;
      y1 = t[i][j];
    }
  }
  for (int j = 0; j < h; j++) {
    x1 = 0;
    y1 = 0;
    y2 = 0;
    for (int i = w - 1; i >= 0; i--) {
      out[i][j] = 0.2f * t[i][j] + 0.1f * x1 + 0.8f * y1 - 0.3f * y2;
      x1 = t[i][j];
      y2 = y1;
      y1 = out[i][j];
    }
  }
}
