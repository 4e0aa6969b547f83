// script: Variable.intro_pattern_array([nbMulti, cWrite(), dRHS], pattern="c * x", pattern_vars="double c")
// expect: refuse
// says: does not have the form
void kernel(double *w, double x) {
  w[0] = 2. * x;
  w[1] = 2. + x;
}
