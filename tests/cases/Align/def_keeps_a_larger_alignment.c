// script: Align.def(32, [cVarDef("t")])
// expect: unchanged
void kernel(float *a) {
  _Alignas(64) float t[2] = {a[1], a[0]};
  a[0] = t[0];
}
