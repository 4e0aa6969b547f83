// script: Function.insert("__attribute__((constructor)) static void start(void) { base = 1; }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: effect without a call
static int base;
int kernel(int n) { return n + base; }
