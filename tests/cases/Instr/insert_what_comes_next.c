// script: Instr.insert("double ahead = a[i];", [tBefore, cPlusEq()])
// script: Variable.reuse("ahead", [cVarDef("t")])
// shows: ahead = a\[i\] \* 2
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    a[i] += a[i];
    double t = a[i] * 2;
    a[0] = t;
  }
}
