// script: Rewrite.chain(["add_commute: y - x"], [cWrite(), dRHS])
// expect: refuse
// says: `add_commute` does not turn
void kernel(double *a, double x, double y) { a[0] = x + y; }
