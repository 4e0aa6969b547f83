// script: Specialize.assume("p->step", 2, [cFunDef("kernel")])
// expect: refuse
// says: take it for a constant
typedef struct { int step; } state;
void kernel(int n, state *p, int *a) {
  for (int i = 0; i < n; i++) { a[i] = p->step; p->step ^= 1; }
}
