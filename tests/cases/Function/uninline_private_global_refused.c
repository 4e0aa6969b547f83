// script: Function.uninline([sExpr("i + g")], fct=[cFunDef("offset")])
// expect: refuse
// says: is not the body of `offset`
int g = 2;
int offset(int x) { return x + g; }
void kernel(int *a) {
#pragma omp parallel for firstprivate(g)
  for (int i = 0; i < 9; i++) {
    g = 5;
    a[i] = i + g;
  }
}
