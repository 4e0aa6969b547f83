// options: --arg r=2
// data: NEW(u8, s, 320 * 240, BELOW(256)) NEW(u8, d, 320 * 240, 0)
// call: kernel(320, 240, 2, s, d)
void kernel(int w, int h, int r, const unsigned char *src, unsigned char *dst) {
  int x, y, i, j;
  for (y = 0; y < h; y++)
    for (x = 0; x < w; x++) {
      unsigned char least = 255;
      for (j = y - r; j <= y + r; j++)
        for (i = x - r; i <= x + r; i++)
          if (i >= 0 && i < w && j >= 0 && j < h && src[j * w + i] < least) least = src[j * w + i];
      dst[y * w + x] = least;
    }
}
