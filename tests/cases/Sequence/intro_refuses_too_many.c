// script: Sequence.intro(3, [cVarDef("t")])
// expect: refuse
// says: from 1 to 2
void kernel(float *a) {
  float t = a[0];
  a[1] = t;
}
