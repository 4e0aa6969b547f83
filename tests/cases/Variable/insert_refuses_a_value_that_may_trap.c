// script: Variable.insert("share", [tBefore, cFor("i")], value="100 / n")
// expect: refuse
// says: might overflow or trap
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 100 / n;
}
