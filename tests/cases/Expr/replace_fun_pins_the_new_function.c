// script: Expr.replace_fun("other", [cCall("scaled")])
// shows: _Static_assert\(FACTOR == 4
// shows: #if defined\(TWICE\)
#define FACTOR 4
unsigned scaled(unsigned n) { return n * 4; }
unsigned other(unsigned n) {
#ifdef TWICE
  n *= 2;
#endif
  return n * FACTOR;
}
unsigned kernel(unsigned n) { return scaled(n); }
