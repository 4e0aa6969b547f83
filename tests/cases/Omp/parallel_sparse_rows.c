// script: Omp.parallel_for([cFor("i")])
#include <stdio.h>
static void kernel(int n, const int *restrict start, const int *restrict column, const double *restrict x, double *restrict y) {
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += x[column[k]];
}
int main(void) {
  const int start[] = {0, 2, 2, 5}, column[] = {0, 2, 0, 1, 2};
  double x[] = {1, 2, 4}, y[3] = {0};
  kernel(3, start, column, x, y);
  printf("%g %g %g\n", y[0], y[1], y[2]);
}
