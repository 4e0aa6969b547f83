// data: NEW(double, p, 2000, 100 + 10 * UNIT) NEW(double, c, 2000, 4 + 2 * UNIT) NEW(double, y, 2000, 0)
// call: kernel(2000, 20, p, c, y)
#include <math.h>
void kernel(int bonds, int years, const double *price, const double *coupon, double *yield) {
  for (int b = 0; b < bonds; b++) {
    double y = 0.05, error;
    do {
      double discount = 1, value = 0, slope = 0;
      for (int t = 1; t <= years; t++) {
        double cash = t == years ? 100 + coupon[b] : coupon[b];
        discount /= 1 + y;
        value += cash * discount;
        slope -= t * cash * discount / (1 + y);
      }
      error = value - price[b];
      y -= error / slope;
    } while (fabs(error) > 1e-8);
    yield[b] = y;
  }
}
