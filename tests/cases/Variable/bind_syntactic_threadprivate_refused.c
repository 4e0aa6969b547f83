// script: Variable.bind_syntactic([sExpr("g + 1.0")], dest=[tBefore, cFor("i")])
// expect: refuse
// says: what it reads may change
int g;
#pragma omp threadprivate(g)
void kernel(double *a) {
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = g + 1.0;
}
