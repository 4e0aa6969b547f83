// script: Flow.insert_if("id == 0", [cFor("i")])
// expect: refuse
// says: different copies of a directive
#include <omp.h>
void kernel(int n, int *a) {
#pragma omp parallel
  {
    const int id = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < n; i++) a[i] += id >= 0;
  }
}
