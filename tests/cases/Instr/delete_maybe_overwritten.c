// script: Instr.delete([occFirst, cArrayWrite("a")])
// expect: refuse
// says: other code may see that
void kernel(double x, double *a) { a[0] = 1; if (x > 0) a[0] = 2; }
