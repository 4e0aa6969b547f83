// sketch: for y { for x { rows = _; out = _; } }
void kernel(int h, int w, const float *restrict in, float *restrict rows, float *restrict out) {
  for (int y = 0; y < h; y++) {
    const int row = y * w;
    for (int x = 0; x < w - 1; x++) rows[row + x] = in[row + x] + in[row + x + 1];
  }
  for (int y = 1; y < h; y++)
    for (int x = 1; x < w - 2; x++) out[y * w + x] = rows[y * w + x] + rows[(y - 1) * w + x];
}
