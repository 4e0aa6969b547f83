// script: If.elim_true([cIf()])
// expect: refuse
// says: the test has an effect
void kernel(int *a) {
  if (a[1]++, 1) a[0] = 0;
}
