// script: Function.inline([cCall("copy")], delete=True)
// script: Loop.reverse([cFor("i")])
static void copy(int n, float *a, const float *b) { for (int i = 0; i < n; i++) a[i] = b[i]; }
void kernel(int n, float *a, const float *b) { copy(n, a, b); }
