// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: excess precision
__attribute__((target("fpmath=387")))
float kernel(float a, float b, float c) {
  const float t = a * b;
  return t + c;
}
