// script: Function.insert("int kernel(int n) { return 0; }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: the name `kernel` is taken
int kernel(int n) { return n; }
