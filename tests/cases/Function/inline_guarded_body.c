// script: Loop.reverse([cFor("i")])
// script: Function.inline([cCall("copy")])
// expect: refuse
// says: needs a run-time test on entry
static void copy(int n, float *a, const float *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }
void kernel(int n, float *a, const float *b) { copy(n, a, b); }
