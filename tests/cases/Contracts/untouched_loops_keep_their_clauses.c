// script: Omp.parallel_for([cFor("i")])
// shows: (?s)omp parallel for.*__xmodifies\("&a\[i\] ~> Cell"\).*__xmodifies\("&a\[k\] ~> Cell"\)
#include <optitrust.h>

void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(n)");
  for (int i = 0; i < n; i++) {
    __xmodifies("&a[i] ~> Cell");
    a[i] += 1;
  }
  for (int k = 0; k < n; k++) {
    __xmodifies("&a[k] ~> Cell");
    a[k] *= 2;
  }
}
