// script: Align.alloc(64, [cVarDef("t")])
// expect: refuse
// says: no call of `malloc`
#include <stdlib.h>
void *kernel(unsigned n) {
  void *t = calloc(n, 4);
  return t;
}
