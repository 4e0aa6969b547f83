// script: Variable.rename([cVarDef("total")], into="sum")
// expect: refuse
// says: `total` is not a local variable
double total;
void kernel(double *a) { total += a[0]; }
