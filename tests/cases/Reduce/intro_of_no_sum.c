// script: Reduce.intro([cVarDef("s")])
// expect: refuse
// says: no sum
int kernel(int n) {
  int s = 1;
  for (int k = 0; k < n; k++) s += s;
  return s;
}
