// script: Variable.to_local([cVarDef("calls")])
// expect: refuse
// says: has an initialiser
static int calls = 3;
int kernel(int n) { return calls += n & 7; }
