// options: --arg count=2000 --arg dim=128
// data: NEW(float, e, 2000 * 128, UNIT) NEW(float, k, 128, UNIT) NEW(float, s, 2000, 0)
// call: kernel(2000, 128, e, k, s)
#include <math.h>
static float dot(const float *a, const float *b, int n) {
  float s = 0;
  while (n-- > 0) s += *a++ * *b++;
  return s;
}
void kernel(int count, int dim, const float *table, const float *query, float *similarity) {
  for (int i = 0; i < count; i++) {
    const float *row = &table[i * dim];
    similarity[i] = dot(row, query, dim) / sqrtf(dot(row, row, dim));
  }
}
