// script: Instr.move([cFunDef("kernel")], dest=[tBefore, cFunDef("one")])
// expect: refuse
// says: whole function
int one(void) { return 1; }
int kernel(void) { return 2; }
