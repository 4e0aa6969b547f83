// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("t")], factor=2)
// expect: refuse
// says: could overflow
int kernel(int x) {
  int t = x;
  return t;
}
