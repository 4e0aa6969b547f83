// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
enum { K = 3 };
int offset = 5;
static int shifted(int x) { int t = x + offset + K; return t * 2; }
void kernel(int *a) {
  int offset = 1, t = 2, K = 7;
  a[0] = shifted(t + offset);
  a[1] = shifted(K) + t;
}
