// script: Variable.inline([cVarDef("rows")])
// expect: refuse
// says: `n` is the length of some rows
void kernel(double *p) {
  int n = 4;
  double (*rows)[n] = (void *)p;
  n--;
  rows[1][0] = 7;
}
