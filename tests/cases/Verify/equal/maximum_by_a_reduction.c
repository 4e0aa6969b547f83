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

int kernel(int n, const int *x) {
  int best = INT_MIN;
#pragma omp parallel for reduction(max : best)
  for (int i = 0; i < n; i++)
    if (x[i] > best) best = x[i];
  return best;
}
