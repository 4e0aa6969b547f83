// script: Instr.move([cArrayWrite("b")], dest=[tFirst, cFunBody("kernel")])
// expect: refuse
// says: through `a`
void kernel(int *restrict a, int *restrict b) { a[0] = 1; b[0] = a[0]; }
