// script: Variable.to_local([cVarDef("calls")])
// expect: refuse
// says: visible to other files
int calls;
int kernel(int n) { return calls += n & 7; }
