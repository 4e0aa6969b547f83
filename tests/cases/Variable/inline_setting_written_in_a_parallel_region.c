// script: Variable.inline([cVarDef("before")])
// expect: refuse
// says: the order of the effects of `meet` matters
#include <omp.h>
#include <stdio.h>
static int phase;
static void meet(void) {
#pragma omp barrier
}
static void work(void) {
  const int before = phase;
  meet(), meet();
  printf("%d %d\n", before, phase);
}
int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) work();
  else meet(), phase = 2, meet();
}
