// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
unsigned total;
static void add_twice(unsigned x) { total += x; total += x; }
static void fill(int n, unsigned *a, unsigned value) { while (n-- > 0) *a++ += value; }
static void bump(unsigned *p, unsigned by) { *p += by; *p += by; }
static unsigned first(unsigned x, unsigned unused) { return x; }
unsigned kernel(int n, unsigned *a) {
  unsigned k = 3;
  total = 1;
  add_twice(total);
  if (n > 0) fill(n, a, a[0]);
  bump(&k, k);
  add_twice(k++);
  total += first(2, k++);
  return total + k + n;
}
