// Parentheses, casts and literal suffixes that each change the bits if they are lost.
// sketch: for i by 12 {
// sketch:   for i { ... }
// sketch: }
// shows: \b12[uUlL]*\b
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, const float *restrict a, const float *restrict b, const float *restrict c, float out[restrict][8]) {
  for (int i = 0; i < n; i++) {
    out[i][0] = a[i] - (b[i] - c[i]);
    out[i][1] = a[i] / (b[i] * c[i]);
    out[i][2] = a[i] + (b[i] + c[i]);
    out[i][3] = -(-a[i]) - -b[i];
    out[i][4] = a[i] * 1.7f + 1.0f;
    out[i][5] = a[i] * 1.7 + 1.0;
    out[i][6] = (float)((double)a[i] * b[i] + c[i]) * 0x1.8p-3f;
    out[i][7] = (float)i / 3 + i / 3 + (int)(a[i] * 1e2);
  }
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static float *fresh(size_t count) {
  float *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(float *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 101};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    float *a = fresh(n), *b = fresh(n), *c = fresh(n), *out = fresh(n * 8);
    kernel(n, a, b, c, (float (*)[8])out);
    retire(a, n); retire(b, n); retire(c, n); retire(out, n * 8);
  }
  printf("%016llx\n", hash);
}
