// script: Specialize.variable("n", 3, [cWriteVar("p")])
// expect: refuse
// says: the compound literal would end
int kernel(int n) {
  int *p;
  p = (int[]){1, 2, 3, 4} + (n & 1);
  return p[1];
}
