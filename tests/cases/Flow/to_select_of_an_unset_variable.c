// script: Flow.to_select([cIf()])
// expect: refuse
// says: before it has a value
int kernel(int k) {
  int x;
  if (k > 0) x = 1;
  return k > 0 ? x : 0;
}
