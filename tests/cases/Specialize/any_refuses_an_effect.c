// script: Specialize.any("n++ & 1", [cAny])
// expect: refuse
// says: has an effect
#include <optitrust.h>
int kernel(int n) {
  int same[2] = {5, 5};
  int found = same[ANY(2)];
  return found + n;
}
