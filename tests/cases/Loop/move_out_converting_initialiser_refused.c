// script: Loop.move_out([cVarDef("t")])
// expect: refuse
// says: also when its branch is not taken
int kernel(double x) {
  int r = 0;
  if (x > 0 && x < 100) {
    int t[2] = {x, 1};
    r = t[0];
  }
  return r;
}
