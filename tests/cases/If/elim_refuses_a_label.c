// script: If.elim_false([cIf()], trust="it is 0")
// expect: refuse
// says: goto|label
void kernel(int *a) {
  goto inside;
  if (0) {
  inside:
    a[0] = 1;
  }
}
