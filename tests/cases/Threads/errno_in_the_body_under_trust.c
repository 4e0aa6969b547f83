// script: Omp.parallel_for([cFor("i")], trust="the cells differ")
// expect: refuse
// says: `errno` is another variable in each thread
#include <errno.h>
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) errno = EINVAL;
}
