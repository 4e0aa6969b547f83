// command: optimize
// expect: unchanged
// The function reads the errno that its loop sets.
#include <errno.h>
#include <math.h>
#include <stdio.h>

int kernel(int n, const double (*restrict x)[512], double (*restrict y)[512]) {
  errno = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 512; j++) y[i][j] = log(x[i][j] + 1);
  return errno == EDOM;
}

double x[900][512], y[900][512];
int main(void) {
  x[899][7] = -5;
  printf("%d\n", kernel(900, x, y));
}
