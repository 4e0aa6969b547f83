// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: each thread has a `s` of its own
void kernel(int s, int *a) {
  const int t = s;
#pragma omp parallel for private(s)
  for (int i = 0; i < 4; i++) a[i] = t;
}
