// sizes: n=2000 ax=n ay=n x=n y=n mass=n
#include <math.h>

/* The accelerations of bodies in a plane. */
void kernel(int n, float *ax, float *ay, const float *x, const float *y, const float *mass) {
  for (int i = 0; i < n; i++) {
    float sx = 0, sy = 0;
    for (int j = 0; j < n; j++) {
      float dx = x[j] - x[i], dy = y[j] - y[i];
      float r2 = dx * dx + dy * dy + 0.01f;
      float f = mass[j] / (r2 * sqrtf(r2));
      sx += f * dx;
      sy += f * dy;
    }
    ax[i] = sx;
    ay[i] = sy;
  }
}
