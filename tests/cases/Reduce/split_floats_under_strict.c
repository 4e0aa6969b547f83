// script: Reduce.split([cPlusEq()])
// expect: refuse
// says: --fp relaxed
void kernel(int h, int w, const float *restrict a, float *restrict b) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float total = 0;
      for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) total += a[(y + dy) * (w + 2) + x + dx];
      b[y * w + x] = total;
    }
}
