// script: Rewrite.equiv_at("float a; ==> a * 2 == a + a", [cWrite(), dRHS])
// expect: refuse
// says: nothing in the target has the form
void kernel(double *a, double x) { a[0] = x * 2; }
