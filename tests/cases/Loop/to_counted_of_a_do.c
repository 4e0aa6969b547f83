// script: Loop.to_counted([nbMulti, cWhile()])
// lacks: while
void kernel(int n, int m, float *a, float *b, float *c, float *d) {
  if (n < 1) return;
  unsigned narrow = n;
  unsigned long wide = n;
  float *end = d + n;
  do *a++ += 1; while (--narrow);
  do *b++ += 2; while (--wide != 0);
  do *c++ += 3; while ((m -= 4) > 0);
  do *d += 4; while (++d < end);
  do a[-n] *= 2; while (--n);
}
