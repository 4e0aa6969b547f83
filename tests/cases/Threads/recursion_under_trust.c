// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: a recursion may not fit
static int depth(int n) { return n > 0 ? 1 + depth(n - 1) : 0; }
void kernel(int n, int *y) {
  for (int i = 0; i < n; i++) y[i] = depth(y[i]);
}
