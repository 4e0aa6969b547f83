// script: Loop.swap([cFor("i")])
#include <stdio.h>
#include <stdlib.h>
static void kernel(int n, const double *wide, float *narrow) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      narrow[i * n + j] = wide[i * n + j];
}
int main(void) {
  double *cells = malloc(16 * sizeof *cells);
  for (int k = 0; k < 16; k++) cells[k] = k;
  kernel(4, cells, (float *)cells);
  for (int k = 0; k < 16; k++) printf("%g\n", ((float *)cells)[k]);
  free(cells);
}
