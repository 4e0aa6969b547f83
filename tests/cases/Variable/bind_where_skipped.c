// script: Variable.bind("q", [sExpr("100 / d")])
// script: Variable.bind("limit", [sExpr("n - 1")], const=False)
// shows: const int q = 100 / d;
// args: n=4 d=0
// args: n=4 d=7
void kernel(int n, int d, int *a) {
  for (int i = 0; i < n - 1; i++) a[i] = d && 100 / d > i;
}
