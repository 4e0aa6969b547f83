// The index type, the row type, the bounds and the subscripts are typedefs and enumerators.
// sketch: parallel for j {
// sketch:   for i { image = _; }
// sketch: }
// shows: (?s)pragma\s+omp\s+parallel.*GREEN
#include <stdio.h>
#include <stdlib.h>

typedef unsigned short index_t;
typedef enum { RED, GREEN, BLUE, PLANES } plane_t;
enum { WIDTH = 1 << 4, SPAN = WIDTH + 3 };
typedef float pixel_t[PLANES];
typedef pixel_t row_t[SPAN];

void kernel(index_t height, row_t *image, plane_t tint) {
  for (index_t i = 0; i < height; i++)
    for (index_t j = 0; j < SPAN; j++)
      image[i][j][GREEN] = 0.25f * image[i][j][RED] + 0.75f * image[i][j][BLUE] + tint;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static float *fresh(size_t count) {
  float *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(float *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    float *image = fresh(n * 19 * 3);
    kernel(n, (row_t *)image, BLUE);
    retire(image, n * 19 * 3);
  }
  printf("%016llx\n", hash);
}
