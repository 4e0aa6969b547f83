// script: Variable.inline([cVarDef("t")])
// expect: refuse
// says: `width`
static int width = 1;
static float below(const float a[][width]) { return a[1][0]; }
float kernel(float *b) {
  float t = below((void *)b);
  width = 5;
  return t;
}
