// script: Function.inline([cCall("other")])
// expect: refuse
// says: the definition of `other` is not known
int other(int);
int kernel(void) { return other(1); }
