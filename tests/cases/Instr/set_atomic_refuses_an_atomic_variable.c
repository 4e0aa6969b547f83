// script: Instr.set_atomic([cVarDef("seen")])
// expect: refuse
// says: `_Atomic` already
int kernel(const int *p) {
  _Atomic int seen = p[0];
  return seen;
}
