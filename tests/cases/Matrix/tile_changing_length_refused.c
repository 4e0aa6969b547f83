// script: Matrix.tile(2, [cVarDef("a")])
// expect: refuse
// says: the length `n` of `a` may change
float kernel(int n) {
  float a[n][n];
  n--;
  a[n][n] = 1;
  return a[n][n];
}
