// command: verify
// shows: is proved equal
#include <limits.h>

int kernel(int n, const int *x) {
  int best = INT_MIN;
  for (int i = 0; i < n; i++)
    if (x[i] > best) best = x[i];
  return best;
}
// file: b.c
#include <limits.h>

#define MAX(a, b) ({ __typeof__(a) _a = (a), _b = (b); _a > _b ? _a : _b; })

int kernel(int n, const int *x) {
  int even = INT_MIN, odd = INT_MIN, i = 0;
  for (; i + 1 < n; i += 2) even = MAX(even, x[i]), odd = MAX(x[i + 1], odd);
  if (i < n) even = MAX(even, x[i]);
  return MAX(even, odd);
}
