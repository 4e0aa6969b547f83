// script: Variable.inline([cVarDef("x")])
// lacks: restrict
// shows: q\[1\] = a\[0\]
// args: a=2
void kernel(float *a) {
  float x = a[0];
  {
    float *restrict q = a;
    q[1] = x;
    q[0] = 5;
  }
}
