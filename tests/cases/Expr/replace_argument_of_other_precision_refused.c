// script: Expr.replace("twice(0.1)", [cCall("twice")])
// expect: refuse
// says: `Expr.replace`: .*(side effect|do not prove)
double twice(double x) { return 2 * x; }
double kernel(void) { return twice(0.1f); }
