// script: Function.inline([occFirst, cFunDef("kernel"), cCall("next")])
// expect: refuse
// says: leaves open the order
int state;
static int next(void) { return ++state; }
int kernel(void) { return next() - next(); }
