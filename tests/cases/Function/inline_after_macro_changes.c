// script: Function.inline([cCall("f")])
#define SCALE 2
static int f(int x) { int y = x % 100 * SCALE; return y + SCALE; }
#undef SCALE
#define SCALE 5
int kernel(int n) { return f(n) + SCALE; }
