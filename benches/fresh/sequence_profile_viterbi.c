// options: --arg length=300 --arg states=200
// data: NEW(float, e, 300 * 201, UNIT) NEW(float, t, 3 * 201, UNIT - 1) NEW(float, m, 301 * 201, 0) NEW(float, g, 301 * 201, 0)
// call: kernel(300, 200, e, t, m, g)
#include <math.h>
void kernel(int length, int states, const float *emit, const float *move, float *match, float *insert) {
  const int stride = states + 1;
  for (int i = 1; i <= length; i++) {
    const float *m0 = match + (i - 1) * stride, *i0 = insert + (i - 1) * stride;
    float *m1 = match + i * stride, *i1 = insert + i * stride;
    for (int k = 1; k <= states; k++) {
      m1[k] = emit[(i - 1) * stride + k] + fmaxf(m0[k - 1] + move[3 * k], i0[k - 1] + move[3 * k + 1]);
      i1[k] = fmaxf(m0[k] + move[3 * k + 2], i0[k] - 0.5f);
    }
  }
}
