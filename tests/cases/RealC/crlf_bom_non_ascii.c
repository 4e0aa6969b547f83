#include <stdio.h>
#include <stdlib.h>

/* Größe der Schrittweite: Δt ≤ ½ — 時間刻み */
const char *unit = "µm/s²";

void kernel(int n, const double *restrict a, double *restrict v, double dt) {
  // mise à jour de la vitesse 🚀
  for (int i = 0; i < n; i++) {
    v[i] += a[i] * dt; /* v ← v + a·Δt */
  }
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static double *fresh(size_t count) {
  double *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = draw();
  return p;
}
static void retire(double *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 13, 37};
  for (int s = 0; s < 5; s++) {
    int n = sizes[s];
    double *a = fresh(n), *v = fresh(n);
    kernel(n, a, v, 0.01);
    digest(unit, 7);
    retire(a, n); retire(v, n);
  }
  printf("%016llx\n", hash);
}
// Saved with a byte-order mark and CRLF line ends, with comments and a string outside ASCII.
// sketch: parallel for i { v += _; }
// shows: pragma\s+omp\s+parallel
// shows: \A\ufeff
// shows: Gr\u00f6\u00dfe
// shows: mise \u00e0 jour
