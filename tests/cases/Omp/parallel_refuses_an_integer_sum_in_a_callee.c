// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: a called function accumulates into `calls`
static unsigned calls;
static void count(void) { calls++; }
unsigned kernel(int n) {
  for (int i = 0; i < n; i++) count();
  return calls;
}
