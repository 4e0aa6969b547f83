// script: Reduce.split([cPlusEq()])
void kernel(int h, int w, const short *a, long *b) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 2; x < w - 2; x++) {
      int total = 0;
      for (int dx = -2; dx <= 2; dx++)
        for (int dy = -1; dy <= 1; dy++) total += a[(y + dy) * w + x - dx];
      b[y * w + x] = total;
    }
}
