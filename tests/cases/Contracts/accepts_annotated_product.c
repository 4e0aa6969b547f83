// command: check
// shows: its contract holds
#include <optitrust.h>

void product(float *C, float *A, float *B, int m, int n, int p) {
  __reads("A ~ Matrix2(m, p), B ~> Matrix2(p, n)");
  __modifies("C ~ Matrix2(m, n)");
  for (int i = 0; i < m; i++) {
    __modifies("Group(range(0, n, 1), fun j -> &C[i][j] ~ Cell)");
    __seq_reads("A ~ Matrix2(m, p), B ~ Matrix2(p, n)");
    for (int j = 0; j < n; j++) {
      __strict();
      __xmodifies("&C[MINDEX2(m, n, i, j)] ~ Cell");
      __sreads("A ~ Matrix2(m, p), " "B ~ Matrix2(p, n)");
      float dot = 0;
      for (int k = 0; k < p; k++) {
        __smodifies("&dot ~ Cell");
        __GHOST_BEGIN(left, matrix2_ro_focus, "M := A, i := i, j := k");
        __ghost_begin(right, matrix2_ro_focus, "B, k, j");
        dot += A[MINDEX2(m, p, i, k)] * B[k * n + j];
        __ghost_end(right);
        __GHOST_END(left);
        __ghost(anything, "at all");
      }
      C[MINDEX2(m, n, i, j)] = dot;
    }
  }
}

#define N 64
void square(float *C, float *A) {
  __reads("A ~> Matrix2(N, N)");
  __preserves("C ~> Matrix2(N, N)");
  product(C, A, A, N, N, N);
}
