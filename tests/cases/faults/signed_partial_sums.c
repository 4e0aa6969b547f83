// command: optimize
// cflags: -O1 -fsanitize=undefined -fno-sanitize-recover=all
// OpenMP adds the partial sums in the signed type.
#include <stdint.h>
#include <stdio.h>
int16_t kernel(int n, int m, const int16_t *a, int16_t *c) {
  int16_t checksum = 0; /* computed in int, then converted: never undefined */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      c[i * m + j] = a[i * m + j];
      checksum += a[i * m + j];
    }
  return checksum;
}
int main(void) {
  int16_t a[4] = {30000, 0, 30000, 0}, c[4];
  printf("%d\n", kernel(2, 2, a, c));
}
