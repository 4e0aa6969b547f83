// script: Function.inline([cCall("mix")])
static long mix(int x, long size) {
  enum { n = 3 };
  typedef char T;
  T y = x + n;
  return y + size;
}
long kernel(int n) {
  typedef long T;
  return mix(n, sizeof(T));
}
