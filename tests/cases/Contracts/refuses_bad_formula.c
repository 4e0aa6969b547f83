// command: check
// expect: unusable
// says: :\d+:23:
// says: expected `\)`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __reads("a ~> Cell(n");
}
