// script: Expr.replace_fun("stop", [cCall("check")])
// expect: refuse
// says: attribute `noreturn`
#include <stdlib.h>
void check(int n) { if (n) exit(0); }
_Noreturn void stop(int n) { if (n) exit(0); }
void kernel(int n) { check(n); }
