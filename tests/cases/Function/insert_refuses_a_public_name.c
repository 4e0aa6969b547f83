// script: Function.insert("int one(void) { return 1; }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: make it `static`
int kernel(int n) { return n; }
