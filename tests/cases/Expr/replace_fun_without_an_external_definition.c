// script: Expr.replace_fun("other", [cCall("twice")])
// expect: refuse
// says: linker may find no definition
double twice(double x) { return x * 2; }
inline double other(double x) { return x * 2; }
double kernel(double x) { return twice(x); }
