// script: Function.inline([cCall("f")])
// expect: refuse
// says: `goto`
static int f(int x) { if (x) goto end; x = 2; end: return x; }
int kernel(int n) { return f(n); }
