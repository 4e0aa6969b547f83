// script: Function.inline([cCall("store")])
static void store(int x, int *a) {
  int K = x;
  a[0] = K;
}
int kernel(int x, int *a) {
  enum { K = 3 };
  {
    store(x, a);
    return K;
  }
}
