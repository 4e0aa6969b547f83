// command: verify
// expect: refuse
// says: --fp relaxed
void kernel(int h, int w, const float *in, float *out) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = (in[(y - 1) * w + x] + in[(y + 1) * w + x] + in[y * w + x - 1] + in[y * w + x + 1]) / 4;
}
// file: b.c
void kernel(int h, int w, const float *in, float *out) {
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = (in[(y - 1) * w + x] + in[(y + 1) * w + x] + (in[y * w + x - 1] + in[y * w + x + 1])) / 4;
}
