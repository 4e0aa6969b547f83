// script: Align.alloc(64, [cVarDef("t")])
// flags: -std=c99
// expect: refuse
// says: compile as C11
#include <stdlib.h>
void *kernel(unsigned n) {
  void *t = malloc(n);
  return t;
}
