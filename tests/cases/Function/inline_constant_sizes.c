// script: Function.inline([cCall("mm")])
// shows: \{\n  // all of it\n  for \(int i = 0; i < 16; i\+\+\)
// shows: A\[i \* 4 \+ k\]
static void mm(float *restrict C, const float *restrict A, const float *restrict B, int m, int n, int p) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0.0f;
      for (int k = 0; k < p; k++) sum += A[i * p + k] * B[k * n + j];
      C[i * n + j] = sum;
    }
}
void kernel(float *restrict C, const float *A, const float *B) {
  // all of it
  mm(C, A, B, 16, 8, 4);
}
