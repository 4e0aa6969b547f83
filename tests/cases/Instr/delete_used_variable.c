// script: Instr.delete([cVarDef("t")])
// expect: refuse
// says: still in use
int kernel(void) { int t = 1; return t; }
