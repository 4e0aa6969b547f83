// script: Expr.replace_fun("other", [cCall("half")], trust="halving is exact")
// shows: other\(x\) \+ other
static double half(double x) { return x / 2; }
static double other(double x) { return x * 0.5; }
double kernel(double x) { return half(x) + other(x); }
