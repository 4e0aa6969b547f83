// script: Instr.set_atomic([cArrayWrite("a")])
// expect: refuse
// says: no plain number
typedef struct { int x, y; } pair;
void kernel(pair *a) { a[0] = (pair){1, 2}; }
