// data: NEW(double, a, 1001, 1 + UNIT) NEW(double, b, 1001, 1) NEW(double, e, 1001, 1 + UNIT)
// call: kernel(1000, 200, a, b, e)
#include <math.h>
void kernel(int nodes, int steps, double *value, double *spare, const double *exercise) {
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < nodes; i++) spare[i] = fmax(exercise[i], 0.24 * value[i - 1] + 0.5 * value[i] + 0.25 * value[i + 1]);
    for (int i = 1; i < nodes; i++) value[i] = spare[i];
  }
}
