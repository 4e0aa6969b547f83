// script: Variable.inline([cVarDef("before")])
// lacks: before
#include <stdio.h>
static int phase;
static void work(void) {
  const int before = phase;
  puts("start");
  printf("%d %d\n", before, phase);
}
int main(void) {
  phase = 2;
  work();
}
