// script: Function.uninline([cArrayWrite("a")], fct=[cFunDef("copy")])
// expect: refuse
// says: `restrict`
void copy(double *restrict p, const double *q) { p[0] = q[0]; }
void kernel(double *a, double *b) { a[0] = b[0]; }
