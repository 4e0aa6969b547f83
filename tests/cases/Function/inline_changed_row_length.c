// script: Function.inline([cCall("mark")])
static void mark(int n, double a[][n]) {
  n--;
  a[1][n] = 7;
}
void kernel(double *p) { mark(4, (void *)p); }
