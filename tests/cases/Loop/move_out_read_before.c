// script: Loop.move_out([cArrayWrite("b")])
// expect: refuse
// says: through `b`
void kernel(int n, int *restrict a, int *restrict b) { for (int i = 0; i < n; i++) { a[i] = b[0]; b[0] = 1; } }
