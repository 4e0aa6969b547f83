// script: Function.insert("int twice(int n) { return 2 * kernel(n); }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: uses `kernel` before it is declared
int kernel(int n) { return n; }
