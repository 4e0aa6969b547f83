// script: Expr.replace_fun("two", [cCall("one")])
// expect: refuse
// says: `count` is `static`
static int one(void) { static int count; return ++count; }
static int two(void) { static int count; return ++count; }
int kernel(void) {
  const int first = one();
  return first + two();
}
