// script: Variable.to_const([cVarDef("t")])
// expect: refuse
// says: is assigned
void kernel(float *a) { float t = 1; t += a[0]; a[0] = t; }
