// script: Expr.replace("p[i]", [cArrayRead("p")])
// script: Expr.replace("same(i)", [cCall("same")])
// script: Expr.replace("(u /= 2)", [cVarDef("half"), cInit()])
// script: Expr.replace("q[u]", [cArrayRead("q")])
// shows: q\[u\]
#include <stdio.h>
static long same(long x) { return x; }
static void show(const int *p, const int *q, long i, int u) {
  printf("%d %ld %d\n", p[(int)i], same((int)i), q[(long)u]);
  int half = (u /= 2u);
  printf("%d\n", half);
}
int main(void) {
  const int a[4] = {5, 6, 7, 8};
  show(a, a + 3, (1L << 32) + 1, -2);
}
