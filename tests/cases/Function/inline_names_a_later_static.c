// script: Function.inline([cCall("f")])
// expect: refuse
// says: `hidden`
static int f(int x);
int kernel(int n) { return f(n); }
static int hidden = 3;
static int f(int x) { return x + hidden; }
