// script: Instr.move([cVarDef("q")], dest=[tBefore, cIf()])
// expect: refuse
// says: ends the program
#include <stdlib.h>
int kernel(int n) { if (!n) exit(0); int q = 9 / n; return q; }
