// script: Accesses.shift("7 / d", [cVarDef("x")])
// expect: refuse
// says: may overflow or trap
unsigned kernel(int d) {
  unsigned x = 3;
  return x + d;
}
