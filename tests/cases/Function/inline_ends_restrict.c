// script: Function.inline([cCall("copy")])
// shows: \{\n +double \*restrict to
static void copy(double *a, const double *b) {
  double *restrict to = a;
  to[0] = b[1];
}
void kernel(double *a) {
  copy(a, a);
  a[0] += 1;
}
