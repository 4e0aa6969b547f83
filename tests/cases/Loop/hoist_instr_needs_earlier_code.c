// script: Loop.hoist_instr([cArrayWrite("b")])
// expect: refuse
// says: dependence through `a`
void kernel(int n, double *restrict a, double *restrict b) { for (int i = 0; i < n; i++) { a[i] = i; b[i] = a[i]; } }
