// script: Sequence.intro(2, [cVarDef("t")])
// expect: refuse
// says: `t`, through a pointer
void kernel(float *a) {
  float *p;
  float t = a[0];
  p = &t;
  a[1] = *p;
}
