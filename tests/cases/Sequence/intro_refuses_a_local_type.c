// script: Sequence.intro(2, [cArrayWrite("b")])
// expect: refuse
// says: what this declares
void kernel(float *a, int *b) {
  b[0] = 1;
  typedef float number;
  a[0] = (number)a[1];
}
