// script: Expr.replace_fun("other", [cCall("half")], trust="close enough")
// expect: refuse
// says: different types
static double half(double x) { return x / 2; }
static float other(float x) { return x / 2; }
double kernel(double x) { return half(x) + other(x); }
