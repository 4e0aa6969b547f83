// script: Variable.inline([cVarDef("g")])
// expect: refuse
// says: neither local nor a constant
int g = 1;
void kernel(int *a) { a[0] = g; }
