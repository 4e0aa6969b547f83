// script: Variable.init_attach([cVarDef("x")])
// expect: refuse
// says: pragma
void kernel(int *a) {
  int x;
#pragma omp single copyprivate(x)
  x = 1;
  a[0] = x;
}
