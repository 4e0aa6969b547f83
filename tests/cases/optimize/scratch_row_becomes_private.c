// command: optimize
// flags: --vector-bytes 32 --registers 16 --caches 32K,512K,32M --cores 2
// shows: omp parallel for
// shows: sum_memory
#include <stdlib.h>
void kernel(int n, int m, double *a, const double *b) {
  double *sum = malloc(m * sizeof(double));
  if (!sum) return;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) {
      sum[j] = 0;
      for (int k = 0; k < m; k++) sum[j] += a[i * m + k] * b[k * m + j];
    }
    for (int j = 0; j < m; j++) a[i * m + j] = sum[j];
  }
  free(sum);
}
