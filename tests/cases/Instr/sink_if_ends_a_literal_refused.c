// script: Instr.sink_if([cIf()])
// expect: refuse
// says: the compound literal would end
int kernel(int n) {
  int r = 0;
  if (n > 0) {
    int *p = (int[]){1, 2};
    r = p[1];
  }
  return r;
}
