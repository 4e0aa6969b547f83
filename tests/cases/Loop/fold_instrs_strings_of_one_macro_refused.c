// script: Loop.fold_instrs([cCall("puts")])
// expect: refuse
// says: the statements differ
#include <stdio.h>
#define BOTH puts("a"); puts("b")
void kernel(void) { BOTH; }
