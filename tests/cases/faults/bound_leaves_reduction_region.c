// script: Variable.bind("stop", [cFor("j"), dForStop])
// expect: refuse
// says: `Variable\.bind`: under the pragma, each thread has a `n` of its own
// Inside the region, `n` is a private copy that starts at 0.
#include <stdio.h>
int kernel(int n) {
  int count = 0;
#pragma omp parallel num_threads(1) reduction(+:n, count)
  for (int j = 0; j < n + 1; j++) count++;
  return count;
}
int main(void) { printf("%d\n", kernel(4)); }
