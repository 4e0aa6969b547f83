// script: Arith.expand([cArrayWrite("a")])
// expect: refuse
// says: --fp relaxed
void kernel(double *a, double x, double y) { a[0] = (x + y) * (x - y); }
