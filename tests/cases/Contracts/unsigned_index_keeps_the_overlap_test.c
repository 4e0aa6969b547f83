// script: Omp.parallel_for([cFor("i")])
// shows: ot_apart\(
// args: n=5 k=2
#include <optitrust.h>
void kernel(unsigned n, unsigned k, float *a, const float *b) {
  __modifies("a ~> Matrix1(n)");
  __reads("b ~> Matrix1(n)");
  const unsigned from = k * k < k ? n : 0;
  for (unsigned i = 0; i < n; i++) a[i] = b[i] + from;
}
