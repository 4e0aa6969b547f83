// script: Expr.replace("a[2 * i]", [cWrite(), dLHS])
// script: Expr.replace("b[i & 7]", [cArrayRead("b")])
// shows: a\[2 \* i\] = b\[i & 7\]
void kernel(int n, double *a, const double *b) {
  for (int i = 0; i < n; i++) a[i + i] = b[i % 8] + 0.0;
}
