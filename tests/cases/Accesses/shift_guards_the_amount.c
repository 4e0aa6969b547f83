// script: Accesses.shift("d", [cVarDef("x")])
// flags: --fp relaxed
// shows: isfinite\(d\)
#include <math.h>
#include <stdio.h>
double kernel(double d) {
  double x = 3;
  return x + (d > 0);
}
int main(void) { printf("%g %g\n", kernel(2), kernel(INFINITY)); }
