// script: Variable.inline([cVarDef("root")])
// expect: refuse
// says: may read `errno` after this code
#include <errno.h>
#include <math.h>
double kernel(double x) {
  errno = 0;
  const double root = sqrt(x);
  if (x > 1) x = root;
  return errno ? 0 : x;
}
