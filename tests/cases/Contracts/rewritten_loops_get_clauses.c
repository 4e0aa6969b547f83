// script: Loop.tile(4, [cFor("j")], index="bj")
// script: Loop.swap([cFor("i")])
// script: Omp.parallel_for([cFor("bj")])
// overlap: no
// says: ^$
// shows: bj \+= 4\) \{\s*__xwrites\("for k in 0..m -> for u in bj..\(.*\) -> &out\[k \* n \+ u\] ~> Cell"\);\s*__sreads\("in ~> Matrix2\(m, n\)"\);
// shows: j\+\+\) \{\s*__xwrites\("&out\[i \* n \+ j\] ~> Cell"\);
#include <optitrust.h>
void kernel(int m, int n, float *out, const float *in) {
  __writes("out ~> Matrix2(m, n)");
  __reads("in ~> Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __xwrites("for j in 0..n -> &out[i][j] ~> Cell");
    for (int j = 0; j < n; j++) {
      __xwrites("&out[i][j] ~> Cell");
      out[i * n + j] = 2 * in[i * n + j];
    }
  }
}
