// script: Matrix.tile(2, [cVarDef("a")])
// expect: refuse
// says: `a` escapes
float kernel(void) {
  float a[4][4] = {0};
  float *row = &a[1][0];
  return row[3];
}
