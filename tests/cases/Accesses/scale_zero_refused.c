// script: options(fp="relaxed")
// script: Accesses.scale([cVarDef("t")], factor="1e-60")
// expect: refuse
// says: zero or not finite
float kernel(float x) {
  float t = x;
  return t;
}
