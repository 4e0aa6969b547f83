// script: Function.insert("static _Thread_local int spare;\nstatic int twice(int x) { spare = x; return 2 * spare; }", [tBefore, cFunDef("kernel")])
// script: Expr.replace_fun("twice", [cCall("doubled")], trust="both double their argument")
// script: Omp.parallel_for([cFor("i")])
// expect: refuse
// says: `spare` is another variable in each thread
static int doubled(int x) { return x + x; }
void kernel(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = doubled(i);
}
