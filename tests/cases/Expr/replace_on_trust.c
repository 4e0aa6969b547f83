// script: Expr.replace("i & (size - 1)", [sExpr("i % size")], trust="size is a power of two")
// args: n=40 size=8
// shows: i & \(size - 1\)
void kernel(int n, int size, double *a) {
  for (int i = 0; i < n; i++) a[i % size] += i;
}
