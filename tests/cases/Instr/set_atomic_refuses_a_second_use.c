// script: Instr.set_atomic([cArrayWrite("a")])
// expect: refuse
// says: OpenMP does not allow its form
void kernel(int *a) { a[0] = a[0] * 2 + 1; }
