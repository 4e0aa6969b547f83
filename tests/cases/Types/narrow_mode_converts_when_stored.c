// script: Variable.inline([cVarDef("t")])
// shows: \(tiny\)
typedef int tiny __attribute__((mode(QI)));
int kernel(const tiny *a) {
  tiny t = a[0] * a[1];
  return t;
}
