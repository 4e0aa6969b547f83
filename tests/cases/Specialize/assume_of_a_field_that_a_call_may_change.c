// script: Specialize.assume("p->step", 2, [cFunDef("kernel")])
// expect: refuse
// says: the effects of `advance`
typedef struct { int step; } state;
void advance(void);
void kernel(int n, const state *p, int *a) {
  for (int i = 0; i < n; i++) { a[i] = p->step; advance(); }
}
