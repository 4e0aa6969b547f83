// script: Loop.reverse([cFor("i")])
// expect: refuse
// says: the order of the effects of `cbrt` matters
#include <math.h>
static int calls;
double counted(double x) { return x + calls++; }
#pragma redefine_extname cbrt counted
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = cbrt(a[i]);
}
