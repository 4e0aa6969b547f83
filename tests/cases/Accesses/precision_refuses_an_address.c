// script: Accesses.precision("double", [cVarDef("a")])
// expect: refuse
// says: its address is taken
float kernel(float x) {
  float a[2] = {x, x}, *p = &a[1];
  return *p;
}
