// script: Instr.read_last_write([cArrayRead("a")])
// expect: refuse
// says: through `a`
double kernel(int k, double *a) { a[0] = 1; a[k] = 2; return a[0]; }
