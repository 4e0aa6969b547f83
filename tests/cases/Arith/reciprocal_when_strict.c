// script: Arith.reciprocal([sExpr("a[0] / d")])
// expect: refuse
// says: rounds otherwise
void kernel(float d, float *a) { a[0] = a[0] / d; }
