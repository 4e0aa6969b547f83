// Each iteration writes one field and reads another field of its neighbours, so none conflict.
// sketch: parallel for i { ... }
// shows: pragma\s+omp\s+parallel
#include <stdio.h>
#include <stdlib.h>

struct bead { double pos, vel, mass; };

void kernel(int n, struct bead *b, double dt) {
  for (int i = 1; i < n - 1; i++)
    b[i].vel += dt * (b[i - 1].pos - 2.0 * b[i].pos + b[i + 1].pos) / b[i].mass;
}

static unsigned long long hash = 14695981039346656037ull, seed = 1;
static double draw(void) { return (seed = seed * 48271 % 2147483647) / 1073741823.5 - 1; }
static void digest(const void *p, size_t bytes) {
  for (size_t q = 0; q < bytes; q++) hash = (hash ^ ((const unsigned char *)p)[q]) * 1099511628211ull;
}
static struct bead *fresh(size_t count) {
  struct bead *p = malloc(count * sizeof *p);
  for (size_t q = 0; q < count; q++) p[q] = (struct bead){draw(), 0.125 * q, 1.5 + q % 3};
  return p;
}
static void retire(struct bead *p, size_t count) { digest(p, count * sizeof *p); free(p); }

int main(void) {
  const int sizes[] = {0, 1, 2, 3, 13, 1001};
  for (int s = 0; s < 6; s++) {
    int n = sizes[s];
    struct bead *b = fresh(n);
    kernel(n, b, 0.01);
    retire(b, n);
  }
  printf("%016llx\n", hash);
}
