// script: Sequence.intro([cWriteVar("p")])
// expect: refuse
// says: compound literal
void kernel(float *a) {
  float *p;
  p = (float[]){1, 2};
  a[1] = p[1];
}
