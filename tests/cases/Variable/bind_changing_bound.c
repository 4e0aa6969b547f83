// script: Variable.bind("limit", [sExpr("a[0]")])
// expect: refuse
// says: through `a`
void kernel(int *a) { for (int i = 0; i < a[0]; i++) a[i] = 0; }
