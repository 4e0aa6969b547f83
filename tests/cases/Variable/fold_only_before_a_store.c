// script: Variable.fold([cVarDef("t")], at=[cArrayWrite("b")])
// shows: b\[0\] = t \* t;
// shows: return a\[0\] \+ 1
int kernel(int *a, int *b) {
  int t = a[0] + 1;
  b[0] = (a[0] + 1) * t;
  return a[0] + 1;
}
