// script: Instr.insert("n = 0;", [tFirst, cFunBody("kernel")])
// expect: refuse
// says: other code may see that
void kernel(int n, double *a) { a[1] = n; }
