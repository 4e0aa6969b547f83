// script: Variable.inline([cVarDef("mine")])
// expect: refuse
// says: each thread has a `g` of its own
_Thread_local int g;
void kernel(int *restrict a) {
  int mine = g;
#pragma omp parallel for
  for (int i = 0; i < 64; i++) a[i] = mine;
}
