// script: Align.def(64, [cVarDef("t")])
// expect: refuse
// says: `t` (would show its new alignment|escapes)
int kernel(float *a) {
  float t[2] = {a[0], a[1]};
  a[0] = t[1];
  return __alignof__(t);
}
