// script: Loop.hoist_expr("ratio", [cFor("i"), cWrite(), dRHS])
// expect: refuse
// says: by `fetestexcept`, and the step may add, drop or rewrite
#include <fenv.h>
int kernel(int n, double a, double b, double *x) {
  for (int i = 0; i < n; i++) x[i] = a / b;
  return fetestexcept(FE_DIVBYZERO);
}
