// script: Instr.set_atomic([cArrayWrite("a")])
// expect: refuse
// says: would be computed once
static int calls;
static int next(void) { return calls++ * 0; }
void kernel(int *a) { a[next()] = a[next()] + 1; }
