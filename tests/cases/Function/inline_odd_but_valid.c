// script: Function.inline([nbMulti, cFunDef("kernel"), cCall()])
#define SQUARE(x) ((x) * (x))
struct bits { unsigned low : 3; };
static long less_one(unsigned x) { return x - 1; }
static int measure(double x[4], char c) { done: return sizeof(x[0]) + sizeof c + SQUARE(c); }
static int pick(int k) { int r = 0; switch (k & 3) { case 1: r = 5; break; default: r = k & 7; } return r; }
static void nothing(int unused) {}
static void add(long *to, int by) { *to += by; }
void kernel(int n, double *a) {
  struct bits b = {0};
  long total = 0;
  for (int i = measure(a, 1) - 10; i < 3; i++) nothing(i), add(&total, pick(n));
  if (n > 2) nothing(n); else add(&total, measure(a, 300 - n % 2));
  a[0] = less_one(b.low) + total;
}
