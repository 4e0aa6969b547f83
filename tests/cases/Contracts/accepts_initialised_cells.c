// command: check
// shows: its contract holds
#include <string.h>
#include <optitrust.h>

typedef struct { float x, y; } point;

void by_data(int n, float *a, const float *b) {
  __writes("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xwrites("&a[i] ~> Cell");
    if (b[i] > 0) a[i] = b[i];
    else a[i] = 0;
  }
}

void prefix_sums(int n, float *s, const float *a) {
  __requires("n > 0");
  __consumes("s ~> UninitMatrix1(n), _RO(a ~> Matrix1(n))");
  __produces("s ~> Matrix1(n)");
  s[0] = a[0];
  for (int i = 1; i < n; i++) s[i] = s[i - 1] + a[i];
}

void by_fields(int n, point *p) {
  __writes("p ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xconsumes("_Uninit(&p[i] ~> Cell)");
    __xproduces("&p[i] ~> Cell");
    p[i].x = 0;
    p[i].y = p[i].x;
  }
}

void by_library(int m, int n, float *a, float *b) {
  __writes("a ~> Matrix2(m, n), b ~> Matrix2(m, n)");
  memset(a, 0, m * n * sizeof(float));
  for (int i = 0; i < m; i++) memcpy(&b[i * n], a + i * n, n * sizeof *a);
}

void c89(int n, float *a, float *total) {
  __modifies("a ~> Matrix1(n)");
  __writes("total ~> Cell");
  int i;
  float window[4], sum;
  sum = 0;
  for (i = 0; i < 4; i++) window[i] = i;
  for (i = 0; i < n; i++) sum += a[i] * window[i % 4];
  *total = sum;
}
