// script: Matrix.biject("clash", [cVarDef("a")])
// expect: refuse
// says: puts both \[0, 3\] and \[1, 0\] at position 3
int clash(int m, int n, int i, int j) { return i * m + j; }
float kernel(void) {
  float a[3][4] = {0};
  return a[1][1];
}
