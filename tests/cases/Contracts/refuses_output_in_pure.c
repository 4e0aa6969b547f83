// command: check
// expect: refuse
// says: outside world
#include <stdio.h>
#include <optitrust.h>

void kernel(void) {
  __pure();
  puts("hello");
}
