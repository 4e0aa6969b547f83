// script: Instr.insert("int n = 0;", [tFirst, cFor("i")])
// expect: refuse
// says: the name `n` is taken
void kernel(int n, double *a) { for (int i = 0; i < n; i++) a[i] = n; }
