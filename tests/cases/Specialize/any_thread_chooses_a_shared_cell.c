// script: Specialize.any("omp_get_thread_num()", [cAny])
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: the thread's number can only choose among the copies
#include <optitrust.h>
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i + ANY(4)] += 1;
}
