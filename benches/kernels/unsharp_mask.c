// sizes: n=2000 out=n*n in=(n+2)*(n+2)
#include <stdlib.h>

/* Sharpens an image by its difference from a blurred copy. */
void kernel(int n, float *out, const float *in) {
  float *rows = malloc(sizeof(float) * (n + 2) * n), *soft = malloc(sizeof(float) * n * n);
  for (int y = 0; y < n + 2; y++)
    for (int x = 0; x < n; x++)
      rows[y * n + x] = in[y * (n + 2) + x] + 2 * in[y * (n + 2) + x + 1] + in[y * (n + 2) + x + 2];
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      soft[y * n + x] = (rows[y * n + x] + 2 * rows[(y + 1) * n + x] + rows[(y + 2) * n + x]) / 16;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++) out[y * n + x] = 2 * in[(y + 1) * (n + 2) + x + 1] - soft[y * n + x];
  free(rows);
  free(soft);
}
