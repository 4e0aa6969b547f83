// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
static double half(double x) { return x / 2; }
static unsigned char low(int x) { return x; }
static long square(long x) { return x * x; }
static int is_set(_Bool flag) { return flag + flag; }
static float third(float x) { return x / 3; }
void kernel(unsigned char k, double *a) {
  a[0] = half(3) + half(k);
  a[1] = low(k + 300);
  a[2] = square(100000);
  a[3] = is_set(k) + is_set(2);
  a[4] = third(a[5]);
}
