// script: Variable.insert("spare", [tBefore, cFor("i")], typ="double")
// script: Variable.reuse("spare", [cVarDef("t")])
// script: Variable.insert("last", [tBefore, cFor("i")], typ="long", value="n - 1L")
// script: Variable.fold([cVarDef("last")])
// shows: (?s)double spare;.*const long last = n - 1L;.*a\[last - i\]
void kernel(int n, double *a) {
  for (int i = 0; i < n; i++) {
    double t = a[i] + 1;
    a[n - 1L - i] = t * t;
  }
}
