// command: check
// expect: refuse
// says: a `switch`
#include <optitrust.h>
int kernel(int k) {
  __ensures("_Res > 0");
  switch (k) {
  case 0: k++;
  case 1: return -1;
  }
  return 1;
}
