// script: Variable.rename([occFirst, cVar("n")], into="count")
// says: `kernel` has no contract
#include <optitrust.h>
#define CELLS (2 * n)
void kernel(int n, float *a) {
  __modifies("a ~> Matrix1(CELLS)");
  for (int i = 0; i < n; i++) a[i] += 1;
}
