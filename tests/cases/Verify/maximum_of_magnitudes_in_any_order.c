// command: verify
// flags: --arg n=4
// shows: proved equal
#include <math.h>
double kernel(int n, const double *a) {
  double most = 0;
  for (int i = 0; i < n; i++)
    if (fabs(a[i]) > most) most = fabs(a[i]);
  return most;
}
// file: b.c
#include <math.h>
double kernel(int n, const double *a) {
  double most = 0;
  for (int i = n - 1; i >= 0; i--) most = fabs(a[i]) > most ? fabs(a[i]) : most;
  return most;
}
