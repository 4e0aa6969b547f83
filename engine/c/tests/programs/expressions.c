#include <assert.h>
#include <complex.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float x, y; } point;
struct packet {
  unsigned kind : 3, wide : 32;
  union { int whole; struct { short low, high; }; };
  const char *name;
};
enum colour { RED = -1, GREEN = 'g', BLUE };
typedef int (*binary)(int, int);
typedef float lanes __attribute__((vector_size(16)));

static int add(int a, int b) { return a + b; }

static void operators(int a, int b, unsigned u, long l) {
  printf("%d %d %d %d\n", a - (b - 1), -(-a) - -b, a / (b * 2), (a + b) % 3);
  printf("%d %d %d\n", (a & b) | (a ^ 3), (a << 2) + (b >> 1), (a < b) == (b > 0));
  printf("%d %d\n", (a && b) || !a, a ? b ? 1 : 2 : (a, 3));
  printf("%u %ld %lu %lld\n", u - 7u, l * 3000000000, 0xFFFFFFFFFFFFFFFFul >> a, 1ll << 40);
  printf("%d %d %d %d\n", 010, 0x1F, '\n' + '\377' + '\'', INT_MIN + 1);
  a += b *= 2;
  b = a-- - --b;
  printf("%d %d %d\n", a-b, a*-b, ~a);
}

static void floats(float f, double d) {
  assert(f > 0);
  float g = f * 0.1f + 0x1.8p-3f, h = f * 0.1 + 1e-30;
  long double wide = d * 0.1L;
  double complex z = d + 2 * I;
  printf("%a %a %La %a %a\n", g, h, wide, creal(z * z), fmax(d, DBL_EPSILON) * M_PI);
  printf("%d %a %a\n", isnan(d) != 0, (float)(d / 3), f < INFINITY ? -.5 : 5.);
}

static void records(int n) {
  point p = {.y = 2, .x = 1}, q = {0}, *to = &p;
  struct packet packet = {.kind = 5, .wide = 1, .name = "a\"b" "c"};
  int table[] = {1, 2, [4] = 9}, grid[2][2] = {{1, 2}, {3, 4}}, flat[2][2] = {1, 2, 3, 4};
  char word[] = "word";
  q = (point){to->y, (*to).x};
  packet.whole = 0;
  packet.high = 3;
  printf("%g %g %d %d %s\n", q.x, q.y, packet.kind - 6 < 0, packet.wide - 2 > 0, packet.name);
  printf("%d %d %d %d %d\n", table[4], 1[table], grid[1][0], flat[1][1], packet.whole);
  printf("%zu %zu %zu %zu\n", sizeof table, sizeof *to, sizeof word, offsetof(struct packet, name));
  double (*rows)[n] = malloc(2 * sizeof *rows);
  rows[1][n - 1] = RED + BLUE;
  printf("%g %d\n", rows[1][n - 1], ((const int[]){5, 7})[1]);
  free(rows);
}

static void extensions(int n) {
  binary volatile function = add;
  int (*const table[2])(int, int) = {add, &add};
  __int128 big = (__int128)n << 70;
  __auto_type copy = n + 1L;
  __typeof__(copy) other = 2;
  _Alignas(32) bool flag = n;
  lanes v = {1, 2, 3, 4};
  v[1] = v[0] + n;
  printf("%d %d %d %ld %d %g\n", function(1, 2), (*table[1])(n, 4), (int)(big >> 69), copy + other, flag, (v * v)[1]);
  printf("%d %d %zu\n", _Generic(n, int: 1, default: 0), ({ int twice = 2 * n; twice; }), _Alignof(point));
}

int main(void) {
  operators(7, 3, 5, -2);
  floats(1.5f, 2.25);
  records(3);
  extensions(4);
  return 0;
}
