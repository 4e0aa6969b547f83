// script: Instr.duplicate([cPlusEq()])
// expect: refuse
// says: through `a`
void kernel(unsigned *a) { a[0] += 1; }
