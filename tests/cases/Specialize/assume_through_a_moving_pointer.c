// script: Specialize.assume("dims[0]", 2, [cFunDef("kernel")])
// expect: refuse
// says: may change `dims`
void kernel(int n, const int *dims, float *a) {
  for (int i = 0; i < n; i++, dims++) a[i] = dims[0];
}
