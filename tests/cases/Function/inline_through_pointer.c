// script: Function.inline([cCall()])
// expect: refuse
// says: goes through a pointer
int kernel(int (*f)(int)) { return f(1); }
