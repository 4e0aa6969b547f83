// sketch: store t
// sketch: parallel for y { compute t  for x { ... } }
// expect: refuse
// says: dependence through `t`
void kernel(int h, const float in[restrict][16], float out[restrict][16]) {
  float t[h + 1][16];
  for (int y = 0; y < h; y++)
    for (int x = 0; x < 16; x++) t[y][x] = in[y][x] * 2;
  for (int y = 1; y < h; y++)
    for (int x = 0; x < 16; x++) out[y][x] = t[y - 1][x] + t[y][x];
}
