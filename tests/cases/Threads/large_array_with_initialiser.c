// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `t` may not fit on the stack of a thread
void kernel(int n, double *restrict y) {
  for (int i = 0; i < n; i++) {
    double t[400000] = {1};
    y[i] = t[i % 2];
  }
}
