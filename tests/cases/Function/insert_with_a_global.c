// script: Function.insert("static _Thread_local unsigned last; static unsigned twice(unsigned x) { return last = x + x; }", [tBefore, cFunDef("kernel")])
// script: Expr.replace("twice(x)", [sExpr("2 * x")], trust="nothing reads last")
// shows: static _Thread_local unsigned last;
unsigned kernel(unsigned x) { return 2 * x + 1; }
