// script: Function.insert("static void add(int *sum, int n) { __atomic_fetch_add(sum, n, __ATOMIC_RELAXED); }", [tBefore, cFunDef("kernel")])
// script: Expr.replace_fun("add", [cCall("plain_add")], trust="the same sum")
// shows: __ATOMIC_RELAXED
void plain_add(int *sum, int n) { *sum += n; }
int kernel(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) plain_add(&sum, 1);
  return sum;
}
