// script: Instr.delete([nbMulti, cArrayWrite("log")])
// script: Instr.delete([cVarDef("log")])
// script: Instr.delete([occFirst, cWriteVar("t")])
// script: Instr.delete([cFor("i")])
// lacks: log|int i
void kernel(int n, int m, double *a) {
  double log[2], t;
  log[0] = n;
  t = 1;
  t = 2;
  for (int i = 1; i < n; i++) for (int j = 0; j < m; j++) a[i * m + j] = 0;
  for (int y = 0; y < n; y++) for (int x = 0; x < m; x++) a[y * m + x] = t;
}
