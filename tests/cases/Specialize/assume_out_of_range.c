// script: Specialize.assume("step", 300, [cFunDef("kernel")])
// expect: refuse
// says: can hold 300
void kernel(unsigned char step, int *a) { a[0] = step; }
