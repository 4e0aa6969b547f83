// script: Loop.change_iter([cFunDef("main"), cFor("i")], src="each", dest="other")
// shows: _Static_assert\(COUNT == 2
#include <stdio.h>
#define COUNT 2
int next(void) { return puts("next"); }
void each(void visit(int)) { for (int i = 0; i < 2; i++) visit(next()); }
void other(void visit(int)) { for (int j = 0; j < COUNT; j++) visit(next()); }
int main(void) {
  for (int i = 0; i < 2; i++) {
    int unused = next();
    puts("body");
  }
}
