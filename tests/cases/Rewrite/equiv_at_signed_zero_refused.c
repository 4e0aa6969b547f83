// script: Rewrite.equiv_at("double a; ==> a == 0. + 1. * a", [cWrite(), dRHS])
// expect: refuse
// says: --fp relaxed
void kernel(double *a, double x) { a[0] = x; }
