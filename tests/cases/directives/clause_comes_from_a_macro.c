// script: Variable.inline([cVarDef("old")])
// expect: refuse
// says: `s`
#define SUMS s
int kernel(int s, int *a) {
  int old = s;
#pragma omp parallel for reduction(+ : SUMS)
  for (int i = 0; i < 64; i++) a[i] = old;
  return s;
}
