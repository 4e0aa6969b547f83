// script: Variable.inline([cVarDef("twice")])
// expect: refuse
// says: would have to list `n`
void kernel(unsigned n, unsigned *a) {
  unsigned twice = 2 * n;
#pragma omp task
  a[0] = twice;
#pragma omp taskwait
}
