// script: Variable.inline([cVarDef("rows")])
// expect: refuse
// says: `n`
double kernel(int n, double *x) {
  double (*rows)[n] = (double (*)[n])x;
  n = 2;
  return rows[1][0];
}
