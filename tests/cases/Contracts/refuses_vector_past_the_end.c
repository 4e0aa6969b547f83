// command: check
// expect: refuse
// says: `a` out of bounds
#include <optitrust.h>
typedef float four __attribute__((vector_size(16), aligned(4), may_alias));
void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i += 4) *(four *)&a[i] += 1;
}
