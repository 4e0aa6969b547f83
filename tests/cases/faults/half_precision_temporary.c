// command: optimize
// Storing a _Float16 rounds it.
#include <stdio.h>
#include <stdlib.h>
void kernel(int n, int m, const _Float16 *a, _Float16 *c) {
  _Float16 *t = malloc(sizeof(_Float16) * n * m);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) t[i * m + j] = a[i * m + j] * a[i * m + j];
  for (int i = 0; i < n - 1; i++)
    for (int j = 0; j < m; j++) c[i * m + j] = t[i * m + j] - t[(i + 1) * m + j];
  free(t);
}
int main(void) {
  _Float16 a[2] = {1.001, 1.0}, b[2] = {300, 300}, c[1], d[1];
  a[0] = 33.03125; a[1] = 33;
  kernel(2, 1, a, c);
  kernel(2, 1, b, d);
  printf("%g %g\n", (double)c[0], (double)d[0]);
}
