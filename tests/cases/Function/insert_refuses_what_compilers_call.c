// script: Function.insert("static void *memset(void *p, int c, unsigned long n) { return p; }", [tBefore, cFunDef("kernel")])
// expect: refuse
// says: compiler may call `memset`
int kernel(int n) { return n; }
