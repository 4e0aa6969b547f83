// script: Reduce.split([cArrayWrite("b")])
// expect: refuse
// says: the row may not finish
void check(int i);
unsigned kernel(void) {
  unsigned a[3][6] = {{0}}, b[20] = {0};
  for (int i = 1; i < 19; i++) {
    check(i);
    for (int y = 0; y < 3; y++)
      for (int k = -1; k <= 1; k++) b[i] += a[y][i + k];
  }
  return b[1];
}
