// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("g")], factor="2.0")
// script: Omp.parallel_for([cFunDef("kernel"), cFor("i")])
#include <stdio.h>
static double g[8];
void kernel(int n, double *a, double *b) {
  for (int i = 0; i < 8; i++) a[i] = b[i] + g[i];
}
void init(void) { g[2] = 3; }
int main(void) {
  double a[9] = {0};
  init();
  kernel(8, a + 1, a);
  printf("%g\n", a[8]);
}
