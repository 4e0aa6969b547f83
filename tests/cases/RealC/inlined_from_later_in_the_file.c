// script: Function.inline([cFunDef("kernel"), cCall("scale")])
// shows: (?s)_Static_assert\(FACTOR == 2
#include <stdio.h>
static void scale(int n, int *v);

void kernel(int *v) { scale(3, v); }

#define FACTOR 2
typedef int word;
int offset = 4;
static int square(int x) { return x * x; }
static void scale(int n, int *v) {
  for (word i = 0; i < n; i++) v[i] = square(v[i]) * FACTOR + offset;
}

int main(void) {
  int v[3] = {1, 2, 3};
  kernel(v);
  printf("%d %d %d\n", v[0], v[1], v[2]);
}
