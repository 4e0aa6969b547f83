// script: Matrix.intro_mops([cVarDef("t")])
// expect: refuse
// says: the macros are not defined
#include <stdlib.h>
void kernel(void) { float *t = malloc(sizeof(float) * 4); free(t); }
