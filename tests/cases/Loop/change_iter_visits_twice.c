// script: Loop.change_iter([cFunDef("kernel"), cFor("i")], src="once", dest="twice", trust="idempotent")
// expect: refuse
// says: must use `visit` once
void once(int n, void visit(int)) { for (int i = 0; i < n; i++) visit(i); }
void twice(int n, void visit(int)) { for (int i = 0; i < n; i++) { visit(i); visit(i); } }
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = i;
}
