// data: NEW(double, a, 4 * 200, 20 * UNIT) NEW(double, p, 64 * 64, 0)
// call: kernel(64, 200, 0.5, (struct atom *)a, p)
#include <math.h>
struct atom { double x, y, z, charge; };
void kernel(int side, int atoms, double spacing, const struct atom *atom, double *potential) {
  for (int j = 0; j < side; j++)
    for (int i = 0; i < side; i++)
      for (int a = 0; a < atoms; a++) {
        double dx = i * spacing - atom[a].x, dy = j * spacing - atom[a].y;
        potential[j * side + i] += atom[a].charge / sqrt(dx * dx + dy * dy + atom[a].z * atom[a].z);
      }
}
