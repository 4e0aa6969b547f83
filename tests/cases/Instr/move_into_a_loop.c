// script: Instr.move([cVarDef("q")], dest=[tFirst, cFor("i")])
// expect: refuse
// says: not into another
void kernel(int n, int *a) { int q = 9; for (int i = 0; i < n; i++) a[i] = q; }
