// command: optimize
// cc: clang-19
// The user's macros reach the words of a pragma.
#include <stdio.h>
#define parallel 1
void kernel(int n, const float *A, const float *B, float *C) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) C[i * n + j] += A[i * n + k] * B[k * n + j];
}
int main(void) { float a[4] = {1, 2, 3, 4}, c[4] = {0}; kernel(2, a, a, c); printf("%g\n", c[0]); }
