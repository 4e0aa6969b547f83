// script: Function.inline([cFunDef("kernel"), cCall("even")])
// expect: refuse
// says: it is recursive
static int odd(unsigned n);
static int even(unsigned n) { return n == 0 || odd(n - 1); }
static int odd(unsigned n) { return n != 0 && even(n - 1); }
int kernel(void) { return even(4); }
