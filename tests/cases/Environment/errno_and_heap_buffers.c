// script: Matrix.stage([cFor("i")], var="x", into="copy")
// expect: refuse
// says: allocating the buffer `copy` may change it
#include <errno.h>
int kernel(int n, const int *restrict x, int *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i];
  return errno;
}
