// script: Loop.tile(4, [cFor("j")], index="bj")
// script: Loop.reorder_at([cPlusEq()], order=["i", "bj", "k", "j"])
// script: Matrix.stage([cFor("i")], var="B", into="pB")
// shows: pB\[bj / 4\]\[k\]\[j - bj\] = B
// shows: if \(m > 0\)
void kernel(int m, int n, int p, double *C, const double *A, const double *B) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) C[i * n + j] += A[i * p + k] * B[k * n + j];
}
