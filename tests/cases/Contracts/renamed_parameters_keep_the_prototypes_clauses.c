// script: Variable.rename([occFirst, cVar("n")], into="count")
// shows: "a ~> Matrix1\(count\)"
// lacks: __admitted
#include <optitrust.h>
void kernel(int n, float *a) __contract(__modifies("a ~> Matrix1(n)"));
void kernel(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
