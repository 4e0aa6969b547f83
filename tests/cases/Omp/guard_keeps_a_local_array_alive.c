// script: Omp.parallel_for([nbMulti, cFor("i")])
double kernel(int n, double *a, double *b) {
  double *cur;
  for (int i = 0; i < n; i++) a[i] = b[i];
  double buf[8] = {1, 2, 3};
  cur = buf;
  for (int i = 0; i < n; i++) b[i] = 2 * a[i];
  return cur[1];
}
