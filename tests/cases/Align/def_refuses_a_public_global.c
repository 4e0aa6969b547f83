// script: Align.def(64, [cVarDef("table")])
// expect: refuse
// says: visible to other files
float table[8];
void kernel(float *a) { a[0] = table[1]; }
