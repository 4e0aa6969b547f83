// command: verify
// expect: refuse
// says: out of bounds, at `x\[0\]`, with n=0
#include <limits.h>

int kernel(int n, const int *x) {
  int best = INT_MIN;
  for (int i = 0; i < n; i++)
    if (x[i] > best) best = x[i];
  return best;
}
// file: b.c
#include <limits.h>

int kernel(int n, const int *x) {
  int first = x[0], best = n > 0 ? first : INT_MIN;
  for (int i = 1; i < n; i++) best = x[i] > best ? x[i] : best;
  return best;
}
