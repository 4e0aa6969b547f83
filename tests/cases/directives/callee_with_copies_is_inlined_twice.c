// script: Function.inline([nbMulti, cFunDef("kernel"), cCall("total")])
// shows: (?s)kernel.*#pragma omp parallel for.*#pragma omp parallel for
static unsigned total(int n, const unsigned *x) {
  unsigned s = 0;
  int i;
#pragma omp parallel for reduction(+ : s)
  for (i = 0; i < n; i++) s += x[i];
  return s;
}
unsigned kernel(int i, const unsigned *a) {
  unsigned s = total(i, a);
  s += total(8, a);
  return s;
}
