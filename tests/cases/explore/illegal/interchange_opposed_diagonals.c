// A cell needs both upper diagonals, so j cannot be the outer loop in either direction.
// sketch: for j {
// sketch:   for i { heat = heat - heat; }
// sketch: }
// expect: refuse
// says: dependence through `heat`
#include <stdio.h>
#include <stdlib.h>

double heat[40][40];

void kernel(int n, int m) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < m - 1; j++)
      heat[i][j] = heat[i - 1][j - 1] - heat[i - 1][j + 1];
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 40};
  for (int s = 0; s < 5 * 5; s++) {
    int n = sizes[s / 5], m = sizes[s % 5];
    for (int q = 0; q < 40 * 40; q++) heat[q / 40][q % 40] = draw();
    kernel(n, m);
    digest(heat, sizeof heat);
  }
  printf("%016llx\n", hash);
}
