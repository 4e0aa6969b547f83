// script: Loop.hoist_alloc([cVarDef("t")], dest=[tBefore, cFor("i")])
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      const double t = a[j];
      a[i] += t;
    }
}
