// script: Function.insert("AT_START static void start(void) { base = 1; }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: effect without a call
#define AT_START __attribute__((constructor))
static int base;
int kernel(int n) { return n + base; }
