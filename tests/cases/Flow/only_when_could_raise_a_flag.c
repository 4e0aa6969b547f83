// script: Loop.tile(4, [cFor("i")])
// script: Flow.only_when("(double)n * m > 9", [cFunDef("kernel")])
// expect: refuse
// says: the test could raise a flag
#include <fenv.h>
int is_inexact(void) { return fetestexcept(FE_INEXACT); }
void kernel(int n, int m, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] += 1;
}
