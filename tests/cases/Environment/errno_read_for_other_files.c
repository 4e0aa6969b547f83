// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: may read `errno` after this code
#include <errno.h>
#include <math.h>
static double value(double x) { return log(x); }
void kernel(int n, double *x) {
  for (int i = 0; i < n; i++) x[i] = value(x[i]);
}
int last_error(void) { return errno; }
