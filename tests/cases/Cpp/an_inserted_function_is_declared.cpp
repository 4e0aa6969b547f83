// script: Function.insert("static unsigned twice(unsigned x) { return x + x; }", [tBefore, cFunDef("kernel")])
// script: Expr.replace("twice(x)", [sExpr("2 * x")], trust="it doubles")
// shows: return twice\(x\) \+ 1
unsigned kernel(unsigned x) { return 2 * x + 1; }
