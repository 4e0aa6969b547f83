// command: optimize
// expect: refuse
// says: `exp`, which is overloaded
#include <cmath>
inline int exp(int x) { return 1 << x; }
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = exp(i & 7);
}
