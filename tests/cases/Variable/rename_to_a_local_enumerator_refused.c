// script: Variable.rename([cVarDef("t")], into="K")
// expect: refuse
// says: the name `K` is taken
int kernel(int x) {
  enum { K = 3 };
  {
    int t = x;
    return t + K;
  }
}
