// script: Instr.delete([cCall("puts")])
// expect: refuse
// says: the effects of `puts`
#include <stdio.h>
void kernel(void) { puts("done"); }
