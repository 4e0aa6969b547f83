// script: Function.inline([cCall("f")])
static int f(int x) { switch (x) { case 1: return 4; } return x; }
int kernel(int n) { return f(n) + 1; }
