// sizes: n=2000 out=n*n in=(n+2)*(n+2)
#include <stdlib.h>

/* A separable blur, through a temporary. */
void kernel(int n, float *out, const float *in) {
  float *rows = malloc(sizeof(float) * (n + 2) * n);
  for (int y = 0; y < n + 2; y++)
    for (int x = 0; x < n; x++)
      rows[y * n + x] = (in[y * (n + 2) + x] + in[y * (n + 2) + x + 1] + in[y * (n + 2) + x + 2]) / 3;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      out[y * n + x] = (rows[y * n + x] + rows[(y + 1) * n + x] + rows[(y + 2) * n + x]) / 3;
  free(rows);
}
