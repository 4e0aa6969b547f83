// script: Loop.change_iter([cFunDef("kernel"), cFor("i")], src="forth", dest="back", trust="any order")
// expect: refuse
// says: different types
void forth(int n, void visit(int)) { for (int i = 0; i < n; i++) visit(i); }
void back(long n, void visit(long)) { for (long i = n - 1; i >= 0; i--) visit(i); }
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = i;
}
