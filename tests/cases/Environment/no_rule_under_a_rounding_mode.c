// script: Arith.simpl([cWrite(), dRHS])
// expect: refuse
// says: by `#pragma STDC FENV_ACCESS ON`, and the step may add, drop or rewrite
#pragma STDC FENV_ACCESS ON
void kernel(double a, double b, double *low) { *low = -(-a * b); }
