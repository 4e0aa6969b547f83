// script: Variable.rename([cVarDef("same")], into="other")
// expect: refuse
// says: same
double kernel(int n, double rows[][n]) {
  n = 2;
  __typeof__(rows) same = rows;
  return same[1][0];
}
