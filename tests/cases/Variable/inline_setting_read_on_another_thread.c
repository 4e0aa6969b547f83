// script: Variable.inline([cVarDef("before")])
// expect: refuse
// says: the order of the effects of `pthread_barrier_wait` matters
#include <pthread.h>
#include <stdio.h>
static int phase;
static pthread_barrier_t gate;
static void *work(void *unused) {
  const int before = phase;
  pthread_barrier_wait(&gate);
  pthread_barrier_wait(&gate);
  printf("%d %d\n", before, phase);
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_barrier_init(&gate, NULL, 2);
  pthread_create(&thread, NULL, work, NULL);
  pthread_barrier_wait(&gate);
  phase = 2;
  pthread_barrier_wait(&gate);
  pthread_join(thread, NULL);
}
