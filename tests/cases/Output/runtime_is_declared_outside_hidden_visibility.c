// script: Omp.parallel_for([cFor("i")])
// shows: (?s)int omp_in_parallel.*visibility push
#include <stdio.h>
#pragma GCC visibility push(hidden)
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] += i;
}
#pragma GCC visibility pop
int main(void) {
  int a[9] = {0};
  kernel(9, a);
  printf("%d\n", a[8]);
}
