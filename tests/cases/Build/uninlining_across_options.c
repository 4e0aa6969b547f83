// script: Function.uninline([cFunDef("kernel"), sInstr("*x = ")], fct=[cFunDef("twice")])
// expect: refuse
// says: may differ in `-fwrapv`
void twice(int *x) { *x = *x * 2 / 2; }
#pragma GCC optimize("wrapv")
void kernel(int *x) { *x = *x * 2 / 2; }
