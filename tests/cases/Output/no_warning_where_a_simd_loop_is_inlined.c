// script: Omp.simd([cFor("i")])
// cc: clang-19
// cflags: -Wall -Wextra -Werror
#include <math.h>
#include <stdio.h>
static void kernel(int n, float *x);
int main(int count, char **words) {
  float x[64] = {1};
  kernel(count + 40, x);
  printf("%a %d\n", x[0], words != 0);
}
static void kernel(int n, float *x) {
  for (int i = 0; i < n; i++) x[i] = expf(x[i]);
}
