// sketch: borders
// shows: for \(int x = 1; x < w - 1L; x\+\+\) \{\s+float s = 0;\s+for[^\n]*\s+for[^\n]*\s+int yy[^;]*;\s*(int xx[^;]*;\s*)?s \+=
void kernel(int h, int w, const float *in, const float *k, float *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float s = 0;
      for (int i = -1; i <= 1; i++)
        for (int j = -1; j <= 1; j++) {
          int yy = y + i, xx = x + j;
          if (yy < 0 || yy >= h || xx < 0 || xx >= w) continue;
          s += in[yy * w + xx] * k[(i + 1) * 3 + j + 1];
        }
      out[y * w + x] = s;
    }
}
