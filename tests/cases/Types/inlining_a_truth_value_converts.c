// script: Variable.inline([cVarDef("t")])
// script: Function.inline([cCall("count")])
// shows: \(_Bool\)
static int count(_Bool x) { return x + 1; }
int kernel(int a, double b) {
  _Bool t = a & 256;
  return t + count(b / 4);
}
