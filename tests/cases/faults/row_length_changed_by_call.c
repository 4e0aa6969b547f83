// script: Variable.bind("next", [sExpr("rows + 1")])
// expect: refuse
// says: `Variable\.bind`: `n` is the length of some rows, and may change while `rows` is in use
// A row keeps the length that it had when it was declared.
#include <stdio.h>
static void shrink(int *p) { *p = 2; }
double kernel(int n, double *x) {
  double (*rows)[n] = (double (*)[n])x;
  shrink(&n);
  return (rows + 1)[1][0];
}
int main(void) { double x[64]; for (int i = 0; i < 64; i++) x[i] = i; printf("%g\n", kernel(8, x)); }
