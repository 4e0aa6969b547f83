// script: Loop.fold_instrs([cWrite()])
// expect: refuse
// says: not evenly spaced
void kernel(double *a) {
  a[0] = 1;
  a[1] = 1;
  a[3] = 1;
}
