// script: Accesses.precision("float", [cVarDef("a")], trust="small integers")
// shows: malloc\(sizeof\(float\) \* 8\)
#include <stdlib.h>
double kernel(void) {
  double *a = malloc(8 * sizeof(double));
  if (!a) return 0;
  for (int i = 0; i < 8; i++) a[i] = i;
  a[2] += 1;
  const double third = a[2] / 9;
  free(a);
  return third;
}
