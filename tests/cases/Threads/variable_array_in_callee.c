// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `t` may not fit on the stack of a thread
static double last(int m, int i) {
  double t[m];
  for (int j = 0; j < m; j++) t[j] = i + j;
  return t[m - 1];
}
void kernel(int n, int m, double *restrict y) {
  for (int i = 0; i < n; i++) y[i] = last(m, i);
}
