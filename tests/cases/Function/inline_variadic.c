// script: Function.inline([cCall("first")])
// expect: refuse
// says: a varying number of arguments
static int first(int n, ...) { return n; }
int kernel(void) { return first(1, 2); }
