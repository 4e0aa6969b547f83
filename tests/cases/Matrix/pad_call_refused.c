// script: Matrix.pad(1, [cVarDef("a")])
// expect: refuse
// says: passed to `fill`
void fill(float (*a)[4]);
float kernel(void) {
  float a[4][4];
  fill(a);
  return a[1][1];
}
