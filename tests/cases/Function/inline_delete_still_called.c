// script: Function.inline([occFirst, cCall("f")], delete=True)
// expect: refuse
// says: `f` cannot be deleted
static int f(int x) { return x / 2; }
int kernel(int n) { return f(n) + f(3); }
