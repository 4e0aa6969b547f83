// script: Function.inline([cCall("limit")])
// expect: refuse
// says: in the header of a loop
static int limit(int *a) { a[0]++; return 4; }
void kernel(int *a) { for (int i = 0; i < limit(a); i++) a[1]++; }
