// script: Matrix.biject("clash", [cVarDef("a")])
// expect: refuse
// says: not proved to be a bijection
int clash(int m, int n, int i, int j) { return i * m + j; }
float kernel(int m, int n) {
  float a[m][n];
  a[0][0] = 1;
  return a[0][0];
}
