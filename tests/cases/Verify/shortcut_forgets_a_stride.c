// command: verify
// expect: refuse
// says: differs
void kernel(int h, int w, int from, int to, const char *in, char *out) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[y * to + x] = in[y * from + x];
}
// file: b.c
void kernel(int h, int w, int from, int to, const char *in, char *out) {
  if (w == from)
    for (int i = 0; i < w * h; i++) out[i] = in[i];
  else
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) out[y * to + x] = in[y * from + x];
}
