// command: check
// shows: its contract holds
#include <optitrust.h>

void flat_fill(int m, int n, float *a) {
  __writes("a ~> Matrix2(m, n)");
  for (int k = 0; k < m * n; k++) a[k] = 0;
}

void row_fill(size_t m, size_t n, float *a) {
  __writes("a ~> Matrix1(m * n)");
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++) a[i * n + j] = 0;
}

void transpose(int m, int n, float *to, const float *from) {
  __writes("to ~> Matrix2(n, m)");
  __reads("from ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) to[j * m + i] = from[i * n + j];
}

void padded(int m, int n, int ld, float *a) {
  __requires("n <= ld");
  __modifies("a ~> Matrix2(m, ld)");
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i * ld + j] *= 2;
}

void boxes(int a, int b, int c, int d, double *x, double *y) {
  __writes("x ~> Matrix4(a, b, c, d)");
  __reads("y ~> Matrix1(b * c * d)");
  for (int i = 0; i < a; i++)
    for (int j = 0; j < b; j++)
      for (int k = 0; k < c; k++)
        for (int l = 0; l < d; l++) x[MINDEX4(a, b, c, d, i, j, k, l)] = y[MINDEX3(b, c, d, j, k, l)];
}

void blur(int h, int w, float out[h][w], const float *in) {
  __modifies("out ~> Matrix2(h, w)");
  __reads("in ~> Matrix2(h + 2, w + 2)");
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[y][x] = in[y * (w + 2) + x] + in[(y + 2) * (w + 2) + x + 2];
}

void tiled(int m, int n, float *a) {
  __requires("n % 8 == 0");
  __writes("a ~> Matrix2(m, n)");
  for (int bj = 0; bj < exact_div(n, 8); bj++)
    for (int i = 0; i < m; i++)
      for (int j = 0; j < 8; j++) a[MINDEX2(m, n, i, bj * 8 + j)] = 1;
}

void row_pointers(int m, int n, float **a) {
  __reads("a ~> Matrix1(m)");
  __writes("for i in 0..m -> a[i] ~> Matrix1(n)");
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i][j] = 0;
}
