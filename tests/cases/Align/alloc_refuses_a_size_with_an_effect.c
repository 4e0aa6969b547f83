// script: Align.alloc(64, [cVarDef("t")])
// expect: refuse
// says: the size has an effect
#include <stdlib.h>
void *kernel(unsigned *n) {
  void *t = malloc(++*n);
  return t;
}
