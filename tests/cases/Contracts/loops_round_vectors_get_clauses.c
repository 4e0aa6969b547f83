// sketch: function kernel
// sketch: parallel for i by 2 { for j by 4 { for k { for i { simd for j { _ += _; } } } } }
// flags: --vector-bytes 16
// args: m=5 n=11 p=3
// overlap: no
// says: ^$
// shows: bi \+= 2\) \{\s*__xmodifies\("for .* -> &c\[
// shows: __smodifies\("for .* -> for v in bj..bj \+ 4 -> &c\[
#include <optitrust.h>
void kernel(int m, int n, int p, float *c, const float *a, const float *b) {
  __reads("a ~> Matrix2(m, p), b ~> Matrix2(p, n)");
  __modifies("c ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __xmodifies("for j in 0..n -> &c[i][j] ~> Cell");
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) {
        __smodifies("&c[i][j] ~> Cell");
        c[i * n + j] += a[i * p + k] * b[k * n + j];
      }
  }
}
