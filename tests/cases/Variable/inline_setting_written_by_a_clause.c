// script: Variable.inline([cVarDef("before")])
// expect: refuse
// says: the order of the effects of `greet` matters
#include <stdio.h>
static int phase;
static int team(void) { return ++phase; }
static void greet(void) {
#pragma omp parallel num_threads(team())
  puts("hello");
}
static void work(void) {
  const int before = phase;
  greet();
  printf("%d %d\n", before, phase);
}
int main(void) { work(); }
