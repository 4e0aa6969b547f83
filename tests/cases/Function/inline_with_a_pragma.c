// script: Function.inline([cCall("count")])
// shows: reduction\(\+ ?: ?s\)
static unsigned count(int n, const unsigned *a) {
  unsigned s = 0;
#pragma omp parallel for reduction(+:s)
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}
unsigned kernel(int n, const unsigned *a) {
  unsigned s = 1;
  s += count(n, a);
  return s;
}
