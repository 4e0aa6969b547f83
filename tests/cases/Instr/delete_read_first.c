// script: Instr.delete([occFirst, cArrayWrite("a")])
// expect: refuse
// says: through `a`
double kernel(double *a) { a[0] = 1; double t = a[0]; a[0] = 2; return t; }
