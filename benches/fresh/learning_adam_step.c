// data: NEW(float, p, 50000, UNIT) NEW(float, g, 50000, UNIT) NEW(float, m, 50000, UNIT) NEW(float, v, 50000, 1 + UNIT)
// call: kernel(&(struct adam){50000, 12, 1e-3f, 0.9f, 0.999f}, p, g, m, v)
#include <math.h>
struct adam { int count, step; float rate, beta1, beta2; };
void kernel(const struct adam *opt, float *p, const float *g, float *m, float *v) {
  for (int i = 0; i < opt->count; i++) {
    m[i] = opt->beta1 * m[i] + (1 - opt->beta1) * g[i];
    v[i] = opt->beta2 * v[i] + (1 - opt->beta2) * g[i] * g[i];
    float mhat = m[i] / (1 - powf(opt->beta1, opt->step)), vhat = v[i] / (1 - powf(opt->beta2, opt->step));
    p[i] -= opt->rate * mhat / (sqrtf(vhat) + 1e-8f);
  }
}
