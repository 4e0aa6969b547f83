// command: verify
// shows: is proved equal
void kernel(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}
// file: b.c
void kernel(int n, float a, const float *x, float *y) {
  if (n <= 0) return;
  int rounds = (n + 3) / 4;
  switch (n % 4) {
  case 0: do { *y++ += a * *x++;
  case 3:      *y++ += a * *x++;
  case 2:      *y++ += a * *x++;
  case 1:      *y++ += a * *x++;
          } while (--rounds > 0);
  }
}
