// script: Variable.insert("x", [tBefore, cFor("i")], value="1; int y = 2;")
// expect: unusable
// says: must be one expression
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = 0;
}
