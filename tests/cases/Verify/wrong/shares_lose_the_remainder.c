// command: verify
// expect: refuse
// says: threads
long kernel(int n, const int *x) {
  long s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
// file: b.c
#include <omp.h>

long kernel(int n, const int *x) {
  long total = 0;
#pragma omp parallel
  {
    int team = omp_get_num_threads(), me = omp_get_thread_num();
    long own = 0;
    for (long i = n / team * me; i < n / team * (me + 1); i++) own += x[i];
#pragma omp critical
    total += own;
  }
  return total;
}
