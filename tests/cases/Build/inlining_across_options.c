// script: Function.inline([cCall("bits")])
// expect: refuse
// says: may differ in `-fno-strict-aliasing`
__attribute__((optimize("no-strict-aliasing"))) static int bits(float *x) { return *(int *)x; }
int kernel(float *x) {
  *x = 1;
  return bits(x);
}
