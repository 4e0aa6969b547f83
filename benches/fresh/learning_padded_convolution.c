// options: --arg size=32 --arg cin=16 --arg cout=16
// data: NEW(float, x, 16 * 1024, UNIT) NEW(float, w, 16 * 16 * 9, UNIT) NEW(float, b, 16, UNIT) NEW(float, y, 16 * 1024, 0)
// call: kernel(32, 16, 16, x, w, b, y)
void kernel(int size, int cin, int cout, const float *x, const float *w, const float *bias, float *y) {
  for (int o = 0; o < cout; o++)
    for (int row = 0; row < size; row++)
      for (int col = 0; col < size; col++) {
        float v = bias[o];
        for (int c = 0; c < cin; c++)
          for (int kr = 0; kr < 3; kr++)
            for (int kc = 0; kc < 3; kc++) {
              int r = row + kr - 1, q = col + kc - 1;
              if (r >= 0 && r < size && q >= 0 && q < size) v += x[(c * size + r) * size + q] * w[((o * cin + c) * 3 + kr) * 3 + kc];
            }
        y[(o * size + row) * size + col] = v > 0 ? v : 0.1f * v;
      }
}
