// data: NEW(double, u, 10004, UNIT) NEW(double, f, 10004, 0)
// call: kernel(10000, 0.4, u, f)
#include <math.h>
static double minmod(double a, double b) {
  if (a * b <= 0) return 0;
  return fabs(a) < fabs(b) ? a : b;
}
void kernel(int cells, double cfl, const double *u, double *flux) {
  for (int i = 1; i <= cells; i++) {
    double left = u[i] + 0.5 * (1 - cfl) * minmod(u[i] - u[i - 1], u[i + 1] - u[i]);
    double right = u[i + 1] - 0.5 * (1 + cfl) * minmod(u[i + 1] - u[i], u[i + 2] - u[i + 1]);
    flux[i] = 0.25 * (left * left + right * right) - 0.5 * fmax(fabs(left), fabs(right)) * (right - left);
  }
}
