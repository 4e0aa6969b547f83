// sketch: function kernel
// sketch: for j { for i { ... } }
// shows: __modifies\("a ~> Matrix2\(m, n\)"\)
// shows: for \(int j = 0; j < n; j\+\+\)\s*for \(int i
// lacks: __admitted
#include <optitrust.h>

void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __xmodifies("for j in 0..n -> &a[i * n + j] ~> Cell");
    for (int j = 0; j < n; j++) a[i * n + j] += 1;
  }
}
