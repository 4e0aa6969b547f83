// script: Align.def(48, [cVarDef("t")])
// expect: unusable
// says: constant power of two
void kernel(float *a) {
  float t[2] = {a[0], a[1]};
  a[0] = t[1];
}
