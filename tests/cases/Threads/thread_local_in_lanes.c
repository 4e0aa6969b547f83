// script: Omp.simd([cFor("i")])
// shows: omp simd
_Thread_local int gain = 3;
void kernel(int n, unsigned *restrict a) {
  for (int i = 0; i < n; i++) a[i] *= gain;
}
