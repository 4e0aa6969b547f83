// sketch: function kernel
// sketch: stage b as packed
// sketch: parallel for i by 4 { for j by 8 { for k { for i { simd for j { _ += _; } } } } }
// flags: --vector-bytes 16
// args: m=5 n=11 p=3
// overlap: no
// shows: (?s)__modifies.*ot_allocate\(.*ot_float4
// lacks: __admitted
#include <optitrust.h>
void kernel(int m, int n, int p, float *c, const float *a, const float *b) {
  __reads("a ~> Matrix2(m, p), b ~> Matrix2(p, n)");
  __modifies("c ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) c[i * n + j] += a[i * p + k] * b[k * n + j];
}
