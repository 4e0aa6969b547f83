// script: Function.inline([cCall("count")])
// expect: refuse
// says: a pragma names `s`
static unsigned count(int n, unsigned *a) {
  unsigned s = a[0];
#pragma omp parallel for shared(s)
  for (int i = 0; i < n; i++) a[i] += s;
  return s;
}
unsigned kernel(int s, unsigned *a) { return 1 + count(s, a); }
