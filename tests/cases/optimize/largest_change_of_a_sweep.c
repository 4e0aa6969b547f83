// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: change_parts
#include <math.h>
/* Sweeps between two grids that change places, and returns the last sweep's largest change. */
double kernel(int sweeps, int n, double *from, double *to) {
  double change = 0;
  for (int s = 0; s < sweeps; s++) {
    change = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        to[i * n + j] = (from[(i - 1) * n + j] + from[(i + 1) * n + j] + from[i * n + j - 1] + from[i * n + j + 1]) / 4;
        double own = fabs(to[i * n + j] - from[i * n + j]);
        if (own > change) change = own;
      }
    double *spare = from;
    from = to;
    to = spare;
  }
  return change;
}
