// script: Loop.move_out([cPlusEq()])
// expect: refuse
// says: through `b`
void kernel(int n, unsigned *b) { for (int i = 0; i < n; i++) b[0] += 1; }
