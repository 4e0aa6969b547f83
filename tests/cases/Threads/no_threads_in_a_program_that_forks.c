// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: the program calls `fork`
#include <unistd.h>
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
void twice(int n, int *a) {
  kernel(n, a);
  if (fork() == 0) kernel(n, a);
}
