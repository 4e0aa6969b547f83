// script: Function.inline([cCall("next")])
// expect: refuse
// says: `count` is `static`
static int next(void) { static int count; return ++count; }
void kernel(int *a) { a[0] = next(); }
