// script: Loop.tile(6, [cFor("i")], index="bi")
// script: Loop.tile(5, [cFor("j")], index="bj")
// script: Loop.swap([cFor("i")])
// script: Matrix.stage([cFor("i")], var="a", into="halo")
// shows: halo\[8\]\[7\]
#include <stdio.h>
#include <stdlib.h>

void kernel(int n, int m, const double *a, double *b) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      b[i * m + j] = a[(i - 1) * m + j] + a[(i + 1) * m + j] + a[i * m + j - 1] + a[i * m + j + 1];
}

int main(void) {
  for (int n = 1; n < 16; n += 2)
    for (int m = 1; m < 16; m += 3) {
      // The last corner is never read, so it is not there.
      double *a = malloc(sizeof(double) * (n * m - 1)), *b = calloc(n * m, sizeof(double)), sum = 0;
      for (int at = 0; at < n * m - 1; at++) a[at] = at % 7;
      kernel(n, m, a, b);
      for (int at = 0; at < n * m; at++) sum += b[at] * at;
      printf("%g\n", sum);
      free(a), free(b);
    }
}
