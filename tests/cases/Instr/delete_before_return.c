// script: Instr.delete([occFirst, cArrayWrite("a")])
// expect: refuse
// says: other code may see that
void kernel(int n, double *a) { a[0] = 1; if (n) return; a[0] = 2; }
