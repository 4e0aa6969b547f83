// script: Variable.inline([cVarDef("before")])
// expect: refuse
// says: the order of the effects of `advance` matters
#include <stdio.h>
static int phase;
static void bump(void) { phase++; }
void advance(void) __attribute__((alias("bump")));
static void work(void) {
  const int before = phase;
  advance();
  printf("%d %d\n", before, phase);
}
int main(void) { work(); }
