// script: Variable.fold([cVarDef("t")])
// expect: refuse
// says: has an effect
#include <stdlib.h>
int kernel(void) {
  int t = rand();
  return rand() == t;
}
