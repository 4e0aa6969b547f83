// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: all the threads of a team must meet
static void wait(void) {
#pragma omp barrier
}
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0, wait();
}
