// command: check
// expect: refuse
// says: uninitialised cell of `t`
#include <optitrust.h>
void need(int n) __contract(__pure(), __ensures("n > 0"));
int kernel(int n, int f) {
  __pure();
  int t;
  if (n > 0) t = 1;
  if (f) need(n);
  return t;
}
