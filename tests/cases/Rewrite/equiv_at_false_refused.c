// script: options(fp="relaxed")
// script: Rewrite.equiv_at("double a, b; ==> a - b == b - a", [cWrite(), dRHS])
// expect: refuse
// says: do not prove
void kernel(double *a, double x, double y) { a[0] = x - y; }
