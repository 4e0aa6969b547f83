// script: Function.inline([cCall("offset")])
// expect: refuse
// says: the definition of `offset` is not known
int offset(void) { return 1; }
#pragma weak offset
void kernel(int *a) { a[0] = offset(); }
