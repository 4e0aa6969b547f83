// options: --arg days=5000 --arg window=60
// data: NEW(double, r, 5000, 0.02 * UNIT) NEW(double, v, 5000, 0)
// call: kernel(r, v, 5000, 60)
#include <math.h>
void kernel(const double *returns, double *volatility, int days, int window) {
  for (int today = window; today < days; today++) {
    double mean = 0.0, spread = 0.0;
    for (int d = today - window; d < today; d++) mean += returns[d];
    mean /= window;
    for (int d = today - window; d < today; d++) spread += (returns[d] - mean) * (returns[d] - mean);
    volatility[today] = sqrt(252 * spread / (window - 1));
  }
}
