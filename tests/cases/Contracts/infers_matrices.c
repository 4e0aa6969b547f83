// command: check
// flags: --infer
// shows: product: .*\n  __reads\("a ~> Matrix2\(m, p\)"\);\n  __reads\("b ~> Matrix2\(p, n\)"\);\n  __writes\("c ~> Matrix2\(m, n\)"\);
// shows: smooth: .*\n  __reads\("in ~> Matrix1\(n\)"\);\n  __writes\("for j in 1..n - 1 -> &out\[j\] ~> Cell"\);
// shows: declared: .*\n  __modifies\("a ~> Matrix2\(m, n\)"\);
// shows: pitched: .*\n  __writes\("for k in 0..m -> for u in 0..n -> &a\[k \* pitch \+ u\] ~> Cell"\);
// shows: sometimes: .*\n  __reads\("keep ~> Matrix1\(n\)"\);\n  __modifies\("a ~> Matrix1\(n\)"\);
// shows: diagonal: .*\n  __modifies\("a ~> Matrix2\(n, n\)"\);
// shows: running: .*\n  __requires\("n > 0"\);\n  __writes\("a ~> Matrix1\(n\)"\);
// shows: twice: .*\n  __pure\(\);
#include <stddef.h>
void product(int m, int n, int p, float *c, const float *a, const float *b) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      c[i * n + j] = 0;
      for (int k = 0; k < p; k++) c[i * n + j] += a[i * p + k] * b[k * n + j];
    }
}
void smooth(int n, float *out, const float *in) {
  for (int i = 1; i < n - 1; i++) out[i] = in[i - 1] + in[i + 1];
}
void declared(int m, int n, double a[m][n]) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i][j] *= 2;
}
void pitched(int m, int n, int pitch, float *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i * pitch + j] = 0;
}
void sometimes(size_t n, float *a, const int *keep) {
  for (size_t i = 0; i < n; i++)
    if (!keep[i]) a[i] = 0;
}
void diagonal(int n, float *a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i * n + j] /= a[i * n + i];
}
void running(int n, float *a) {
  a[0] = 1;
  for (int i = 1; i < n; i++) a[i] = 2 * a[i - 1];
}
int twice(int x) { return 2 * x; }
