// script: Loop.change_iter([cFunDef("kernel"), cFor("i")], src="each", dest="each")
// expect: refuse
// says: not the body of `each`
void each(void visit(int)) { for (int i = 0; i < 4; i++) visit(0); }
void kernel(int *last) {
  for (int i = 0; i < 4; i++) {
    static int k = 0;
    *last = ++k;
  }
}
