// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("ps")], field="v", factor="2.0")
// script: Omp.parallel_for([cFunDef("kernel"), cFor("i")])
#include <stdio.h>
struct P { double x, v; };
static struct P ps[8];
void kernel(int n, double *a, double *b) {
  for (int i = 0; i < 8; i++) a[i] = b[i] + ps[i].v;
}
void init(void) { ps[2].v = 3; }
int main(void) {
  double a[9] = {0};
  init();
  kernel(8, a + 1, a);
  printf("%g\n", a[8]);
}
