// script: Omp.parallel_for([cFor("i")], collapse=2)
// says: ^$
// shows: i\+\+\) \{\s*for \(int j = 0; j < n; j\+\+\) \{\s*__xmodifies
#include <optitrust.h>
void kernel(int m, int n, float *a) {
  __modifies("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __xmodifies("for j in 0..n -> &a[i][j] ~> Cell");
    for (int j = 0; j < n; j++) {
      __xmodifies("&a[i][j] ~> Cell");
      a[i * n + j] += 1;
    }
  }
}
