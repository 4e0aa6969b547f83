// script: Variable.inline([cVarDef("t")])
int kernel(int x) {
  enum { K = 3 };
  int t = K;
  {
    int K = x;
    return t + K;
  }
}
