// script: options(fp="relaxed")
// script: Accesses.shift([cVarDef("t")], factor=1)
// expect: refuse
// says: starts as zeros
#include <stdlib.h>
double kernel(void) {
  double *t = calloc(4, sizeof(double));
  double first = t[0];
  free(t);
  return first;
}
