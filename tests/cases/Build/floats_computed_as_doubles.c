// script: Variable.inline([cVarDef("t")])
// flags: --cc clang-19 --cflags -ffp-eval-method=double
// cc: clang-19
// expect: refuse
// says: excess precision
float kernel(float a, float b, float c) {
  const float t = a * b;
  return t + c;
}
