// script: Instr.move([cArrayWrite("a")], dest=[tAfter, cVarDef("n")])
void kernel(int n, int *restrict a, int *restrict b) {
  {
    a[0] = n;
    int n = 3;
    b[0] = n;
  }
}
