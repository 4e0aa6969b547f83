// script: Sequence.intro(2, [cVarDef("t")])
// expect: refuse
// says: code after the block may use `t`
void kernel(float *a) {
  float t = a[0];
  a[0] = a[1];
  a[1] = t;
}
