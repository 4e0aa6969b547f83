// script: Loop.tile(8, [cFor("j")], index="bj")
// script: Omp.parallel_for([cFor("i")])
// shows: (?s)__requires\("n % BLOCK == 0"\);\s+__reads\(.*__writes\([^;]*;\s+/\* OptiTrust[^#]*#pragma omp parallel for
// shows: _Static_assert\(BLOCK == 8
// lacks: if \(|min\(|__admitted|__ghost
// overlap: no
#include <optitrust.h>

#define BLOCK 8

void kernel(int m, int n, float *a, float *b) {
  __requires("n % BLOCK == 0");
  __reads("b ~> Matrix2(m, n)");
  __writes("a ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __xwrites("for j in 0..n -> &a[MINDEX2(m, n, i, j)] ~> Cell");
    __ghost(anything, "i");
    for (int j = 0; j < n; j++) a[MINDEX2(m, n, i, j)] = 2 * b[MINDEX2(m, n, i, j)];
  }
}
