// script: Instr.move([cArrayWrite("a")], dest=[tBefore, cIf()])
// expect: refuse
// says: jumps past it
void kernel(int n, int *a) { if (n < 1) return; a[0] = 1; }
