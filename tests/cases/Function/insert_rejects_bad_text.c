// script: Function.insert("int twice(int n) { return 2 * m; }", [tAfter, cFunDef("kernel")])
// expect: unusable
// says: `m` is not in scope
int kernel(int n) { return n; }
