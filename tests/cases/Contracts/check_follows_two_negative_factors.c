// command: check
// expect: refuse
// says: outside its contract
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix1(m * n)");
  for (int i = 0; i < m * n; i++) a[m < 0 ? i + 100 : i] = 0;
}
