// command: check
// expect: unusable
// says: cannot read
#include <optitrust.h>
void kernel(int n) {
  __requires("++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++++ / n");
}
