// script: Matrix.local_name([cFor("i")], var="a", into="own")
// script: Align.def(128, [cVarDef("own")])
// expect: refuse
// says: is a buffer, which is aligned to 64 bytes
void kernel(int n, double *a) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
}
