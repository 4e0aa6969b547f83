// script: Variable.inline([cVarDef("seen")])
// expect: refuse
// says: `Variable.inline`.*(order|dependence)
int kernel(void) {
  int x = 1;
#pragma omp parallel num_threads(3)
  {
    int seen = x;
#pragma omp barrier
#pragma omp critical
    x += seen;
  }
  return x;
}
