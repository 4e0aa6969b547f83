// script: Variable.bind("t", [cArrayWrite("a"), dLHS])
// expect: unusable
// says: not a value
void kernel(int *a) { a[0] = 0; }
