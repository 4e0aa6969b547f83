// script: Variable.intro_pattern_array([nbMulti, cWrite(), dRHS], pattern="c * x", pattern_vars="double c")
// expect: refuse
// says: `c` is not a constant
void kernel(double *w, double x) {
  w[0] = 2. * x;
  w[1] = w[0] * x;
}
