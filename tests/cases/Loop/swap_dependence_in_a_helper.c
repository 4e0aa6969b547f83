// script: Loop.swap([cFor("i")])
// expect: refuse
// says: dependence
static double state;
static double next(double x) { return state = state * 0.5 + x; }
void kernel(int n, double *restrict a) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = next(j);
}
