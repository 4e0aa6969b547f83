// command: verify
// shows: is proved equal
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  int i = 0;
  for (; i < (n & ~3); i += 4) {
    y[i] += x[i] * a;
    y[i + 1] += x[i + 1] * a;
    y[i + 2] += x[i + 2] * a;
    y[i + 3] += x[i + 3] * a;
  }
  switch (n & 3) {
  case 3: y[i + 2] += x[i + 2] * a; /* fall through */
  case 2: y[i + 1] += x[i + 1] * a; /* fall through */
  case 1: y[i] += x[i] * a;
  }
}
