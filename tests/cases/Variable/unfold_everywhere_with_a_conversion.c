// script: Variable.unfold([cVarDef("t")])
// shows: a\[0\] = \(float\)\(x \* x\) \+ 1
void kernel(double x, double *a) {
  float t = x * x;
  a[0] = t + 1;
}
