// script: Matrix.reorder_dims([cVarDef("t")], order=[1, 0])
// expect: refuse
// says: escapes
void kernel(float *a) { float t[2][3] = {{0}}; float *row = t[1]; a[0] = row[2]; }
