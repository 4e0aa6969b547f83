// script: Matrix.localize([cFor("i")], var="row")
// script: Omp.parallel_for([cFor("i")])
// shows: row_memory
#include <stdlib.h>
void kernel(int n, int m, int p, double *a) {
  if (m < 1 || p < 1) return;
  double *row = malloc(sizeof *row * m * p);
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      for (int k = 0; k < p; k++) row[j * p + k] = j > 0 ? 2 * j : a[i] + k;
    for (int k = 0; k < p; k++)
      for (int j = 0; j < m; j++) a[i] = a[i] / 2 + row[j * p + k];
  }
  free(row);
}
