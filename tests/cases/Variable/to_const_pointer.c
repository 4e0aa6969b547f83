// script: Variable.to_const([cVarDef("row")])
// shows: float \*const row
void kernel(float *a) { float *row = a + 1, by = 2; row[0] *= by; }
