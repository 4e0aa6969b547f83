// script: Function.inline([cCall("f")])
// expect: refuse
// says: the caller's frame
static int f(int x) { int *p = __builtin_alloca(64); p[0] = x; return p[0]; }
int kernel(int n) { return f(n); }
