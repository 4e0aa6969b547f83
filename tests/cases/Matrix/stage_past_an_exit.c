// script: Matrix.stage([cFor("i")], var="w", into="u")
// expect: refuse
// says: the effects of `exit` are unknown
#include <stdlib.h>
static const double w[8] = {1,2,3};
void kernel(int n, double *restrict a) {
  for (int i = 0; i < n; i++) { if (i >= 8) exit(1); a[i] += w[i]; }
}
