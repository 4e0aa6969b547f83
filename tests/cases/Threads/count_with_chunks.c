// script: Omp.parallel_for([cFor("i")], schedule="static, 2000000000")
// shows: for \(long i = 0
void kernel(int n, float *restrict a) {
  for (int i = 0; i < n; i++) a[i] += 1;
}
