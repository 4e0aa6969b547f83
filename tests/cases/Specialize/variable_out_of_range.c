// script: Specialize.variable("c", 300, [cArrayWrite("a")])
// expect: refuse
// says: a constant that it can hold
void kernel(unsigned char c, int *a) { a[0] = c; }
