// script: Matrix.stage([cFor("i")], var="x", along=["j"])
// expect: refuse
// says: no use has subscripts that depend on `j`
void kernel(int n, double *c, const double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) c[j] += x[i];
}
