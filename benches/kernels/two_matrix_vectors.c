// sizes: n=1000 alpha=1.5 beta=1.2 y=n a=n*n b=n*n x=n
#include <stddef.h>

/* y = alpha a x + beta b x. */
void kernel(size_t n, float alpha, float beta, float *y, const float *a, const float *b, const float *x) {
  for (size_t i = 0; i < n; i++) {
    float s = 0, t = 0;
    for (size_t j = 0; j < n; j++) {
      s += a[i * n + j] * x[j];
      t += b[i * n + j] * x[j];
    }
    y[i] = alpha * s + beta * t;
  }
}
