// script: Expr.replace_fun("other", [cCall("half")])
// expect: refuse
// says: `other` is not known to do what `half` does
static double half(double x) { return x / 2; }
static double other(double x) { return x / 3; }
double kernel(double x) { return half(x) + other(x); }
