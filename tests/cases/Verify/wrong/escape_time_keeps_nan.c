// command: verify
// expect: refuse
// says: NaN|inf
void kernel(int n, const float *re, const float *im, int *out) {
  for (int i = 0; i < n; i++) {
    float x = 0, y = 0;
    int k = 0;
    while (k < 20 && x * x + y * y <= 4) {
      float t = x * x - y * y + re[i];
      y = 2 * x * y + im[i];
      x = t;
      k++;
    }
    out[i] = k;
  }
}
// file: b.c
void kernel(int n, const float *re, const float *im, int *out) {
  for (int i = 0; i < n; i++) {
    float x = 0, y = 0, xx = 0, yy = 0;
    int k;
    for (k = 0; k < 20; k++) {
      if (xx + yy > 4) break;
      y = (x + x) * y + im[i];
      x = xx - yy + re[i];
      xx = x * x, yy = y * y;
    }
    out[i] = k;
  }
}
