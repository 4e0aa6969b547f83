// script: Loop.move_out([cArrayWrite("a")])
// expect: refuse
// says: may run zero times
void kernel(int n, int *a) { while (n-- > 0) a[0] = 1; }
