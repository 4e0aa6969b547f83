// script: Function.inline([cCall("count")])
// expect: refuse
// says: a pragma names `s`
static unsigned count(int n, const unsigned *a) {
  unsigned s = 0;
#pragma omp parallel for reduction(+:s)
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
unsigned kernel(int s, const unsigned *a) { return 1 + count(s, a); }
