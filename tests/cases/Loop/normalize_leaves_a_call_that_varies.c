// script: Loop.normalize([cFor("i")])
// expect: unchanged
#include <math.h>
void kernel(int n, float x, float *a) {
  for (int i = 0; i < n; i++) a[i] = x = cosf(x);
}
