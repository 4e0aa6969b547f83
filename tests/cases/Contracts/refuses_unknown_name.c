// command: check
// expect: unusable
// says: :\d+:25: .*`size`
#include <optitrust.h>

void kernel(int n, float *a, float *b) {
  __reads("a ~> Matrix1(size)");
}
