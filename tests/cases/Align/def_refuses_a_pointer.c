// script: Align.def(64, [cVarDef("p")])
// expect: refuse
// says: `p` is a pointer
void kernel(float *a) {
  float *p = a + 1;
  *p = 0;
}
