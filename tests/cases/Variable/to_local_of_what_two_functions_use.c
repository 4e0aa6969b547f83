// script: Variable.to_local([cVarDef("calls")])
// expect: refuse
// says: not used by one function alone
static int calls;
int peek(void) { return calls; }
int kernel(int n) { return calls += n & 7; }
