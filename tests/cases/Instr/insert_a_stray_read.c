// script: Instr.insert("double t = a[9];", [tFirst, cFunBody("kernel")])
// expect: refuse
// says: read outside an array
void kernel(double *a) { a[1] = 1; }
