// script: Function.inline([cFunDef("kernel"), cCall("scale")])
// lacks: (?s)void kernel.*\* FACTOR
#include <stdio.h>
#define FACTOR 2
enum { OFFSET = 7 };
static void scale(int n, int *v) {
  for (int i = 0; i < n; i++) {
    int LIMIT = 100;
    v[i] = (v[i] * FACTOR + OFFSET) % LIMIT;
  }
}
#undef FACTOR
#define FACTOR 3
#define LIMIT 5

void kernel(int *v) {
  int OFFSET = LIMIT;
  scale(3, v);
  v[0] += OFFSET + FACTOR;
}

int main(void) {
  int v[3] = {1, 2, 3};
  kernel(v);
  printf("%d %d %d\n", v[0], v[1], v[2]);
}
