// script: Loop.tile(4, [cFor("i")], index="bi")
// args: n=8
#include <optitrust.h>

void kernel(int n, float *a) {
  __requires("n % 4 == 0");
  n = n - 1;
  for (int i = 0; i < n; i++) a[i] += 1;
}
