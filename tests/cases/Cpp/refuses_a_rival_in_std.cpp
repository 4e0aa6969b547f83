// command: optimize
// expect: refuse
// says: it calls `min`, which the library overloads
#include <algorithm>
using namespace std;
static int min(int a, int b) { return a < b ? a : b; }
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = min(a[i], 0.5);
}
