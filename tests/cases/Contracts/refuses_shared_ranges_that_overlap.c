// command: check
// expect: refuse
// says: may list a cell of `a` twice
#include <optitrust.h>
void kernel(int n, int *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 1; i < n; i++) {
    __smodifies("for j in 0..i + 1 -> &a[j] ~> Cell");
    __smodifies("for j in i..n -> &a[j] ~> Cell");
    a[i] += a[i - 1];
  }
}
