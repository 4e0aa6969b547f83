// script: Variable.init_detach([cVarDef("t")])
// expect: refuse
// says: no initialiser that an assignment could replace
void kernel(float *a) { float t[2] = {1, 2}; a[0] = t[1]; }
