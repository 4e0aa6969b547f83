// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: each thread has a `g` of its own
_Thread_local int g;
static int current(void) { return g; }
void kernel(int *restrict a) {
  int t = current();
#pragma omp parallel for
  for (int i = 0; i < 9; i++) a[i] = t;
}
