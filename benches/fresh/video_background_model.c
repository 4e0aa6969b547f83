// data: NEW(u8, f, 320 * 240, BELOW(256)) NEW(float, m, 320 * 240, 128 + 60 * UNIT) NEW(float, v, 320 * 240, 900) NEW(u8, k, 320 * 240, 0)
// call: kernel(320 * 240, f, m, v, k, 1e-6f)
void kernel(int pixels, const unsigned char *frame, float *mean, float *variance, unsigned char *moving, float rate) {
  while (pixels--) {
    float d = *frame++ - *mean;
    if (d * d > 6.25f * *variance) {
      *moving = 255;
    } else {
      *moving = 0;
      *mean += rate * d;
      *variance += rate * (d * d - *variance);
    }
    mean++, variance++, moving++;
  }
}
