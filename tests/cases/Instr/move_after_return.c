// script: Instr.move([cArrayWrite("a")], dest=[tAfter, cIf()])
// expect: refuse
// says: may leave
void kernel(int n, int *a) { a[0] = 1; if (n < 1) return; }
