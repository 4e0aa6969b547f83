// script: Matrix.delocalize("sum", [cFor("i")], dim=2)
// script: Specialize.any("u % 2", [cAny])
// expect: refuse
// says: same expression may change
unsigned kernel(unsigned u) {
  unsigned sum = 0;
  for (int i = 0; i < 8; i++) sum += u++;
  return sum;
}
