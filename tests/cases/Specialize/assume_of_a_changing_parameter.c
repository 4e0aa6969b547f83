// script: Specialize.assume("step", 2, [cFunDef("kernel")])
// expect: refuse
// says: may change `step`
void kernel(int n, int step, int *a) {
  for (int i = 0; i < n; i++) { a[i] = step; step ^= 1; }
}
