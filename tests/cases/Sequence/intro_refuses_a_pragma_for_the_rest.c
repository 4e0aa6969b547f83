// script: Sequence.intro(2, [cVarDef("t")])
// expect: refuse
// says: the pragma before this
void kernel(float *a) {
#pragma STDC FP_CONTRACT OFF
  float t = a[4];
  a[5] = t;
  a[0] = a[1] * a[2] + a[3];
}
