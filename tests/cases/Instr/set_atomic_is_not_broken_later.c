// script: Instr.set_atomic([cPlusEq()])
// script: Accesses.precision("double", [cVarDef("a")])
// expect: refuse
// says: would break an atomic statement
static float a[2];
float kernel(float x) {
  a[0] += x;
  return a[0];
}
