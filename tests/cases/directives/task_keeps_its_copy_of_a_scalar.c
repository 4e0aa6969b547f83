// script: Loop.hoist([cVarDef("t")])
// expect: refuse
// says: the pragma may give its code a copy of `t`
void kernel(int n, int *restrict a) {
  for (int i = 0; i < n; i++) {
    int t = i * 2;
#pragma omp task
    a[i] = t;
  }
#pragma omp taskwait
}
