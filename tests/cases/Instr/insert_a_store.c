// script: Instr.insert("a[0] = 0;", [tFirst, cFunBody("kernel")])
// expect: refuse
// says: not known to change nothing
void kernel(double *a) { a[1] = 1; }
